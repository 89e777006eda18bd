#include "checks/edit/AtomicFunction.h"

#include "checks/edit/CudaFunctions.h"
#include "checks/source/Declarations.h"

#include "clang/AST/DeclTemplate.h"

namespace fencelint::edit {
namespace {

using namespace clang;
using Family = AtomicFunction::Family;
using Form = AtomicFunction::Form;

StringRef operationOfMember(const FunctionDecl &function) {
  if (function.getIdentifier())
    return function.getName() == "test" ? "load" : function.getName();
  if (isa<CXXConversionDecl>(function))
    return "load";
  switch (function.getOverloadedOperator()) {
  case OO_None:
    return isa<CXXConstructorDecl>(function) ? "construct" : "";
  case OO_Equal:
    return "store";
  case OO_PlusPlus:
  case OO_PlusEqual:
    return "fetch_add";
  case OO_MinusMinus:
  case OO_MinusEqual:
    return "fetch_sub";
  case OO_AmpEqual:
    return "fetch_and";
  default:
    return "fetch_xor";
  }
}

std::optional<AtomicFunction> asMember(const FunctionDecl &function, const CXXRecordDecl &owner) {
  bool isScoped = isInScoped(&owner);
  if (!llvm::is_contained({"atomic", "atomic_ref", "atomic_flag"}, owner.getName()) ||
      !(isScoped || source::isInNamespace(owner, "cuda") || source::isInNamespace(owner, "std")))
    return std::nullopt;
  const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&owner);
  return AtomicFunction{.family = isScoped ? Family::Scoped : Family::Standard,
                        .form = owner.getName() == "atomic_ref" ? Form::BehindObject : Form::Object,
                        .operation = operationOfMember(function).str(),
                        .scope = scopeOfClass(owner),
                        .type = instance ? instance->getTemplateArgs()[0].getAsType()
                                         : QualType(owner.getASTContext().BoolTy)};
}

std::optional<AtomicFunction> asScopedFunction(StringRef name) {
  if (name == "make_atomic_ref")
    return AtomicFunction{.family = Family::Scoped, .operation = "construct"};
  if (!name.consume_front("atomic_"))
    return std::nullopt;
  bool keepsName = llvm::is_contained({"load", "store", "exchange", "thread_fence"}, name);
  return AtomicFunction{.family = Family::Scoped,
                        .operation = name == "cas" ? "compare_and_swap"
                                                   : (keepsName ? "" : "fetch_") + name.str()};
}

} // namespace

std::optional<AtomicFunction> asAtomicFunction(const FunctionDecl &function,
                                               const CXXRecordDecl *objectClass) {
  if (objectClass)
    return asMember(function, *objectClass);
  StringRef name = function.getIdentifier() ? function.getName() : "";
  if (const cuda::Operation *legacy = cuda::findOperation(name);
      legacy && function.getNumParams() == legacy->arguments && isCudaFunction(&function))
    return AtomicFunction{.family = Family::Legacy,
                          .operation =
                              legacy->isFence() ? "thread_fence" : legacy->replacement.str(),
                          .legacy = legacy,
                          .scope = legacy->scope};
  if (isInScoped(&function))
    return asScopedFunction(name);
  if (name == "atomic_thread_fence" &&
      (source::isInNamespace(function, "cuda") || source::isInNamespace(function, "std")))
    return AtomicFunction{.family = Family::Standard, .operation = "thread_fence"};
  if (!name.consume_front("__nv_atomic_") || function.getNumParams() < 2)
    return std::nullopt;
  bool byValue = name.consume_back("_n");
  bool updates = llvm::is_contained({"add", "sub", "and", "or", "xor", "min", "max"}, name);
  return AtomicFunction{.family = Family::Builtin,
                        .operation = (updates ? "fetch_" : "") + name.str(),
                        .takesValuesByAddress =
                            !byValue && !updates && !name.starts_with("fetch_")};
}

bool isInScoped(const Decl *declaration) {
  const DeclContext *context = declaration ? declaration->getDeclContext() : nullptr;
  const auto *space = dyn_cast_if_present<NamespaceDecl>(context);
  // What `make_atomic_ref` returns has a namespace of its own.
  while (space && (space->isInline() ||
                   (isa<CXXRecordDecl>(declaration) && space->getName() == "__returned")))
    space = dyn_cast<NamespaceDecl>(space->getParent());
  return space && space->getName() == "scoped" &&
         space->getParent()->getRedeclContext()->isTranslationUnit();
}

std::optional<ThreadScope> scopeOfType(QualType type) {
  const EnumDecl *enumeration = type->getAsEnumDecl();
  StringRef name = isInScoped(enumeration) ? enumeration->getName() : "";
  return name.consume_back("_scope") ? parseScope(name) : std::nullopt;
}

ThreadScope scopeOfEnumerator(QualType type, std::optional<int64_t> value) {
  if (const EnumDecl *enumeration = type->getAsEnumDecl())
    for (const EnumConstantDecl *constant : enumeration->enumerators())
      if (StringRef name = constant->getName();
          value && constant->getInitVal() == *value && name.consume_front("thread_scope_"))
        return parseScope(name).value_or(ThreadScope::Block);
  return ThreadScope::System;
}

ThreadScope scopeOfClass(const CXXRecordDecl &record) {
  const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  if (!instance)
    return ThreadScope::System;
  for (const TemplateArgument &argument : instance->getTemplateArgs().asArray()) {
    if (argument.getKind() == TemplateArgument::Integral)
      return scopeOfEnumerator(argument.getIntegralType(), argument.getAsIntegral().getExtValue());
    if (argument.getKind() == TemplateArgument::Type)
      if (std::optional<ThreadScope> scope = scopeOfType(argument.getAsType()))
        return *scope;
  }
  return ThreadScope::System;
}

} // namespace fencelint::edit
