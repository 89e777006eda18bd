#include "checks/rules/ordering/HostAccesses.h"

#include "checks/edit/AtomicFunction.h"
#include "checks/source/Declarations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

namespace fencelint::ordering {
namespace {

using namespace clang;

bool isAtomicAccess(const CallExpr &call, const FunctionDecl &callee) {
  const auto *method = dyn_cast<CXXMethodDecl>(&callee);
  std::optional<edit::AtomicFunction> atomic =
      edit::asAtomicFunction(callee, method ? method->getParent() : nullptr);
  return atomic ? !atomic->isFence()
                : callee.getBuiltinID() && call.getNumArgs() > 0 &&
                      callee.getName().starts_with("__sync_");
}

/// Lists where the strong accesses of host functions start.
class StrongAccesses : public ConstDynamicRecursiveASTVisitor {
public:
  explicit StrongAccesses(source::UserFiles &files) : files(files) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(const Decl *declaration) override {
    return !source::mayHoldUsersCode(declaration, files) ||
           (isa<FunctionDecl>(declaration) &&
            (declaration->hasAttr<CUDADeviceAttr>() || declaration->hasAttr<CUDAGlobalAttr>())) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitImplicitCastExpr(const ImplicitCastExpr *cast) override {
    note(*cast, cast->getCastKind() == CK_LValueToRValue && isVolatile(*cast->getSubExpr()));
    return true;
  }
  bool VisitBinaryOperator(const BinaryOperator *operation) override {
    note(*operation, operation->isAssignmentOp() && isVolatile(*operation->getLHS()));
    return true;
  }
  bool VisitUnaryOperator(const UnaryOperator *operation) override {
    note(*operation, operation->isIncrementDecrementOp() && isVolatile(*operation->getSubExpr()));
    return true;
  }
  bool VisitAtomicExpr(const AtomicExpr *access) override {
    note(*access, /*isStrong=*/true);
    return true;
  }

  bool VisitCallExpr(const CallExpr *call) override {
    const FunctionDecl *callee = call->getDirectCallee();
    if (!callee)
      return true;
    note(*call, isAtomicAccess(*call, *callee));
    // A function for both sides is the host's only if the host calls it.
    return !callee->hasAttr<CUDADeviceAttr>() || !files.holds(callee->getLocation()) ||
           !entered.insert(callee).second || TraverseStmt(callee->getBody());
  }

  std::set<SourceLocation> starts;

private:
  static bool isVolatile(const Expr &object) { return object.getType().isVolatileQualified(); }

  void note(const Expr &access, bool isStrong) {
    if (isStrong)
      starts.insert(access.IgnoreParenImpCasts()->getBeginLoc());
  }

  source::UserFiles &files;
  std::set<const FunctionDecl *> entered;
};

} // namespace

bool hasUntracedHostAccess(const edit::UnitSyntax &unit, analysis::AnalysisContext &context) {
  StrongAccesses accesses(unit.files);
  accesses.TraverseAST(unit.ast);
  std::set<SourceLocation> &untraced = accesses.starts;
  for (auto [id, event] : llvm::enumerate(context.graph.events)) {
    if (!event.isStrong() || !context.isHosts(id))
      continue;
    if (context.sharing.aliasesElsewhere(id).empty())
      return true;
    if (const auto *syntax = dyn_cast_if_present<Expr>(event.syntax))
      untraced.erase(syntax->IgnoreParenImpCasts()->getBeginLoc());
  }
  return !untraced.empty();
}

} // namespace fencelint::ordering
