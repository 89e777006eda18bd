#include "checks/legacy/EvaluationOrder.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace fencelint {
namespace {

using namespace clang;

/// The local variable that an lvalue is, or is a member of. Null for anything else in memory.
const VarDecl *localVariable(const Expr *lvalue) {
  lvalue = lvalue->IgnoreParenCasts();
  if (const auto *member = dyn_cast<MemberExpr>(lvalue))
    return member->isArrow() ? nullptr : localVariable(member->getBase());
  const auto *reference = dyn_cast<DeclRefExpr>(lvalue);
  const auto *variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
  return variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType()
             ? variable
             : nullptr;
}

/// A system's function of values alone, such as `__float_as_int` or `fmaxf`.
bool isArithmetic(const FunctionDecl *function) {
  return function && !isa<CXXMethodDecl>(function) && !function->param_empty() &&
         function->getASTContext().getSourceManager().isInSystemHeader(function->getLocation()) &&
         llvm::none_of(function->parameters(), [](const ParmVarDecl *parameter) {
           return parameter->getType()->isPointerOrReferenceType();
         });
}

/// What evaluating some expressions touches.
struct Footprint {
  llvm::SmallPtrSet<const VarDecl *, 4> named;
  llvm::SmallPtrSet<const VarDecl *, 4> written;
  bool memory = false;
  bool sideEffect = false;

  void add(const Stmt *node) {
    // Clang spells `threadIdx.x` as a call.
    if (!node || isa<PseudoObjectExpr, UnaryExprOrTypeTraitExpr>(node))
      return;
    if (const auto *reference = dyn_cast<DeclRefExpr>(node)) {
      if (const auto *variable = dyn_cast<VarDecl>(reference->getDecl()))
        named.insert(variable);
    } else if (const auto *cast = dyn_cast<ImplicitCastExpr>(node)) {
      if (cast->getCastKind() == CK_LValueToRValue)
        read(cast->getSubExpr());
    } else if (const auto *unary = dyn_cast<UnaryOperator>(node)) {
      if (unary->isIncrementDecrementOp())
        write(unary->getSubExpr());
    } else if (const auto *binary = dyn_cast<BinaryOperator>(node)) {
      if (binary->isAssignmentOp())
        write(binary->getLHS());
    } else if (const auto *call = dyn_cast<CallExpr>(node)) {
      addCall(*call);
    }
    for (const Stmt *child : node->children())
      add(child);
  }

private:
  void read(const Expr *lvalue) {
    const auto *reference = dyn_cast<DeclRefExpr>(lvalue->IgnoreParens());
    memory |= !localVariable(lvalue) && !(reference && reference->isNonOdrUse());
    sideEffect |= lvalue->getType().isVolatileQualified();
  }

  void write(const Expr *lvalue) {
    sideEffect = true;
    if (const VarDecl *variable = localVariable(lvalue))
      written.insert(variable);
    else
      memory = true;
  }

  void addCall(const CallExpr &call) {
    sideEffect = true;
    if (isArithmetic(call.getDirectCallee()))
      return;
    memory = true;
    llvm::SmallVector<const Expr *> arguments(call.arguments());
    if (const auto *member = dyn_cast<CXXMemberCallExpr>(&call))
      arguments.push_back(member->getImplicitObjectArgument());
    for (const Expr *argument : arguments) {
      const auto *address = dyn_cast<UnaryOperator>(argument->IgnoreParenCasts());
      if (address && address->getOpcode() == UO_AddrOf)
        argument = address->getSubExpr();
      if (argument->isLValue() && !argument->getType().isConstQualified())
        write(argument);
    }
  }
};

} // namespace

bool rewriteReordersArguments(const CallExpr &call, const ASTContext &ast) {
  if (!ast.getLangOpts().CPlusPlus17 || call.getNumArgs() < 3)
    return false;
  Footprint pointer;
  Footprint values;
  pointer.add(call.getArg(0));
  for (const Expr *value : llvm::drop_begin(call.arguments())) {
    if (!value->isInstantiationDependent() && value->isEvaluatable(ast))
      return false;
    values.add(value);
  }
  // Two reads commute, but swapping them still changes the machine code.
  return (pointer.sideEffect || values.sideEffect) &&
         ((pointer.memory && values.memory) ||
          llvm::set_intersects(pointer.written, values.named) ||
          llvm::set_intersects(values.written, pointer.named));
}

} // namespace fencelint
