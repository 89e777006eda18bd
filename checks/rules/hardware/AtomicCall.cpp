#include "checks/rules/hardware/AtomicCall.h"

#include "clang/AST/ASTContext.h"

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

std::optional<AtomicCall> AtomicCall::of(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  if (!callee || !callee->getIdentifier() || call.isInstantiationDependent())
    return std::nullopt;
  const auto *member = dyn_cast<CXXMemberCallExpr>(&call);
  std::optional<edit::AtomicFunction> function =
      edit::asAtomicFunction(*callee, member ? member->getRecordDecl() : nullptr);
  if (!function || function->operation == "construct" ||
      !(function->legacy || function->family == edit::AtomicFunction::Family::Scoped))
    return std::nullopt;
  AtomicCall found{callee->getName(), function->legacy, function->scope};
  if (!found.scope)
    found.scope = edit::scopeOfType(call.getArg(call.getNumArgs() - 1)->getType());
  if (!function->isFence()) {
    found.address = member ? member->getImplicitObjectArgument() : call.getArg(0);
    found.type = member ? function->type : pointeeAsWritten(*found.address);
  }
  return found;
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
