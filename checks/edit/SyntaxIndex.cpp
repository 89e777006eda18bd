#include "checks/edit/SyntaxIndex.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtCXX.h"

namespace fencelint::edit {

using namespace clang;

class SyntaxIndex::Visitor : public ConstDynamicRecursiveASTVisitor {
public:
  Visitor(SyntaxIndex &found, source::UserFiles &files) : found(found), files(files) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(const Decl *declaration) override {
    if (!declaration)
      return true;
    found.names.note(*declaration);
    if (!isa<TranslationUnitDecl, LinkageSpecDecl, NamespaceDecl>(declaration) &&
        !files.holds(declaration->getLocation()))
      return true;
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitExpr(const Expr *expression) override {
    if (expression->isTypeDependent())
      found.dependent.insert(expression->getSourceRange());
    if (const auto *cast = dyn_cast<ImplicitCastExpr>(expression);
        cast && cast->getCastKind() == CK_LValueToRValue)
      found.loaded.insert(cast->getSubExpr());
    // The last statement of `({ ... })` is its value, so it must stay the last.
    if (const auto *block = dyn_cast<StmtExpr>(expression))
      place(block->getSubStmt()->body_back(), Slot::Other);
    return true;
  }

  bool VisitCompoundStmt(const CompoundStmt *block) override {
    for (const Stmt *statement : block->body()) {
      while (isa<SwitchCase, LabelStmt>(statement))
        statement = isa<LabelStmt>(statement) ? cast<LabelStmt>(statement)->getSubStmt()
                                              : cast<SwitchCase>(statement)->getSubStmt();
      place(statement, Slot::InBlock);
    }
    return true;
  }

  bool VisitIfStmt(const IfStmt *choice) override {
    return place(choice->getThen()) && place(choice->getElse());
  }
  bool VisitWhileStmt(const WhileStmt *loop) override { return place(loop->getBody()); }
  bool VisitDoStmt(const DoStmt *loop) override { return place(loop->getBody()); }
  bool VisitForStmt(const ForStmt *loop) override { return place(loop->getBody()); }
  bool VisitCXXForRangeStmt(const CXXForRangeStmt *loop) override { return place(loop->getBody()); }

private:
  bool place(const Stmt *statement, Slot slot = Slot::Body) {
    if (statement && statement->getBeginLoc().isValid())
      found.slots.try_emplace(statement->getBeginLoc(), slot);
    return true;
  }

  SyntaxIndex &found;
  source::UserFiles &files;
};

SyntaxIndex::SyntaxIndex(ASTContext &ast, source::UserFiles &files) {
  Visitor(*this, files).TraverseDecl(ast.getTranslationUnitDecl());
}

SyntaxIndex::Slot SyntaxIndex::slotOf(const Stmt &statement) const {
  return slots.lookup(statement.getBeginLoc());
}

bool SyntaxIndex::hasDependentType(const Expr &expression) const {
  return dependent.contains(expression.getSourceRange());
}

} // namespace fencelint::edit
