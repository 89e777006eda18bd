#include "checks/rules/hardware/AtomicCall.h"

#include "checks/edit/CudaFunctions.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

namespace fencelint::hardware {
namespace {

using namespace clang;

constexpr int64_t wideBytes = 16;

/// Looks through the conversions by which the prelude offers what an architecture lacks.
QualType pointeeAsWritten(const Expr &pointer) {
  const Type *type = pointer.getType()->isPointerType()
                         ? pointer.getType().getTypePtr()
                         : pointer.IgnoreUnlessSpelledInSource()->getType().getTypePtr();
  return {type->getPointeeOrArrayElementType(), 0};
}

std::optional<AtomicCall> asLegacy(const CallExpr &call, const FunctionDecl &callee) {
  const cuda::Operation *operation = cuda::findOperation(callee.getName());
  if (!operation || call.getNumArgs() != operation->arguments || !edit::isCudaFunction(&callee))
    return std::nullopt;
  if (operation->isFence())
    return AtomicCall{operation->name, operation, operation->scope};
  return AtomicCall{operation->name, operation, operation->scope, call.getArg(0),
                    pointeeAsWritten(*call.getArg(0))};
}

std::optional<AtomicCall> asMember(const CXXMemberCallExpr &call, StringRef name) {
  const auto *owner = dyn_cast_if_present<ClassTemplateSpecializationDecl>(call.getRecordDecl());
  if (!isInScoped(owner) || owner->getName() != "atomic_ref")
    return std::nullopt;
  const TemplateArgumentList &arguments = owner->getTemplateArgs();
  return AtomicCall{name, nullptr, scopeOfType(arguments[1].getAsType()),
                    call.getImplicitObjectArgument(), arguments[0].getAsType()};
}

std::optional<AtomicCall> asFunction(const CallExpr &call, const FunctionDecl &callee) {
  StringRef name = callee.getName();
  if (!isInScoped(&callee) || !name.starts_with("atomic_") || call.getNumArgs() == 0)
    return std::nullopt;
  std::optional<ThreadScope> scope = scopeOfType(call.getArg(call.getNumArgs() - 1)->getType());
  if (name == "atomic_thread_fence")
    return AtomicCall{name, nullptr, scope};
  return AtomicCall{name, nullptr, scope, call.getArg(0), pointeeAsWritten(*call.getArg(0))};
}

/// Arithmetic on a vector goes element by element.
bool takesWholeObject(StringRef name) {
  return llvm::any_of(std::array{"load", "store", "exch", "compare", "cas", "update"},
                      [&](StringRef word) { return name.contains_insensitive(word); });
}

std::optional<Capability> needOfOverload(const cuda::Operation &operation, QualType type) {
  if (operation.replacement == "compare_and_swap" &&
      type->isSpecificBuiltinType(BuiltinType::UShort))
    return Capability::NarrowSwap;
  if (operation.replacement != "fetch_add")
    return std::nullopt;
  if (type->isSpecificBuiltinType(BuiltinType::Double))
    return Capability::DoubleAdd;
  const RecordDecl *record = type->getAsRecordDecl();
  StringRef name = record ? record->getName() : "";
  if (name == "float2" || name == "float4")
    return Capability::VectorAdd;
  return name == "__half" ? std::optional(Capability::HalfAdd) : std::nullopt;
}

} // namespace

bool isInScoped(const Decl *declaration) {
  const DeclContext *context = declaration ? declaration->getDeclContext() : nullptr;
  while (context && context->isInlineNamespace())
    context = context->getParent();
  const auto *space = dyn_cast_if_present<NamespaceDecl>(context);
  return space && space->getName() == "scoped" &&
         space->getParent()->getRedeclContext()->isTranslationUnit();
}

std::optional<ThreadScope> scopeOfType(QualType type) {
  const EnumDecl *enumeration = type->getAsEnumDecl();
  StringRef name = isInScoped(enumeration) ? enumeration->getName() : "";
  return name.consume_back("_scope") ? parseScope(name) : std::nullopt;
}

std::optional<AtomicCall> AtomicCall::of(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  if (!callee || !callee->getIdentifier() || call.isInstantiationDependent())
    return std::nullopt;
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(&call))
    return asMember(*member, callee->getName());
  std::optional<AtomicCall> found = asLegacy(call, *callee);
  return found ? found : asFunction(call, *callee);
}

llvm::SmallVector<Capability, 2> AtomicCall::needs(const ASTContext &ast) const {
  llvm::SmallVector<Capability, 2> all;
  if (scope == ThreadScope::Cluster)
    all.push_back(Capability::Cluster);
  if (!address)
    return all;
  if (takesWholeObject(name) && !type->isIncompleteType() &&
      ast.getTypeSizeInChars(type).getQuantity() == wideBytes)
    all.push_back(Capability::Wide);
  if (scope == ThreadScope::System && !name.ends_with("load") && !name.ends_with("store"))
    all.push_back(Capability::SystemUpdate);
  if (legacy && scope == ThreadScope::Block)
    all.push_back(Capability::BlockSuffix);
  if (std::optional<Capability> need = legacy ? needOfOverload(*legacy, type) : std::nullopt)
    all.push_back(*need);
  return all;
}

} // namespace fencelint::hardware
