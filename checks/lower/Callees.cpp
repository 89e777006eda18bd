#include "checks/lower/Callees.h"

namespace fencelint::lower {
namespace {

using namespace clang;

/// As the table of effects spells it, which leaves out the namespaces that hold a version.
std::string qualifiedName(const NamedDecl &declaration) {
  const auto *constructor = dyn_cast<CXXConstructorDecl>(&declaration);
  std::string name =
      constructor ? constructor->getParent()->getName().str() : declaration.getNameAsString();
  for (const DeclContext *outer = declaration.getDeclContext(); outer; outer = outer->getParent()) {
    const auto *named = dyn_cast<NamedDecl>(outer);
    const auto *space = dyn_cast<NamespaceDecl>(outer);
    if (named && !(space && (space->isInline() || space->getName().starts_with("__"))))
      name.insert(0, named->getNameAsString() + "::");
  }
  return name;
}

void findEffect(const FunctionDecl &function, const CXXRecordDecl *objectClass, Callee &callee) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  for (const CXXRecordDecl *owner : {objectClass, method ? method->getParent() : nullptr}) {
    if (owner && !callee.classEffect) {
      callee.classEffect = cuda::effectOfClass(qualifiedName(*owner));
      callee.owner = owner;
    }
  }
  callee.effect = cuda::effectOfCall(callee.classEffect ? callee.classEffect->family.str() +
                                                              "::" + function.getNameAsString()
                                                        : qualifiedName(function));
  if (callee.effect && callee.effect->kind == cuda::CallEffect::Kind::Instruction)
    callee.instruction = cuda::effectOfInstruction(callee.effect->instruction, 0);
}

} // namespace

const Callee &Callees::of(const FunctionDecl &function, const CXXRecordDecl *objectClass) {
  const Callee *&entry = known[{&function, objectClass}];
  if (entry)
    return *entry;
  Callee &callee = all.emplace_back();
  entry = &callee;
  if (const FunctionDecl *definition = nullptr; function.getBody(definition))
    callee.definition = definition;
  // Clang declares a builtin where it is first used.
  const FunctionDecl *first = function.getFirstDecl();
  callee.isUsers = callee.definition ? files.holds(callee.definition->getLocation())
                                     : !first->isImplicit() && files.holds(first->getLocation());
  callee.atomic = edit::asAtomicFunction(function, objectClass);
  if (callee.atomic)
    return callee;
  findEffect(function, objectClass, callee);
  // A project's own `min` is whatever its body says. A library that it ships is still that library.
  if (callee.isUsers && function.getEnclosingNamespaceContext()->isTranslationUnit())
    callee.effect = nullptr;
  return callee;
}

} // namespace fencelint::lower
