// Repairs of the test that ends a compare-and-swap loop.

#include "checks/rules/ordering/Repairs.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace fencelint::ordering {
namespace {

using namespace clang;

/// Walks to `target`, other than through a lambda, and keeps `meaning` at the variable that its
/// name stands for on the way. False if `target` is not there.
bool lookUp(const Stmt *syntax, const Stmt *target, StringRef name, const NamedDecl *&meaning) {
  if (!syntax || isa<LambdaExpr>(syntax))
    return false;
  if (syntax == target)
    return true;
  const NamedDecl *outside = meaning;
  if (const auto *declarations = dyn_cast<DeclStmt>(syntax))
    for (const Decl *declaration : declarations->decls())
      if (const auto *named = dyn_cast<NamedDecl>(declaration);
          named && named->getIdentifier() && named->getName() == name)
        meaning = named;
  if (llvm::any_of(syntax->children(),
                   [&](const Stmt *child) { return lookUp(child, target, name, meaning); }))
    return true;
  if (!isa<DeclStmt>(syntax))
    meaning = outside;
  return false;
}

bool isVisibleAt(const ValueDecl &variable, const Stmt &place, const FunctionDecl &function) {
  const NamedDecl *meaning =
      llvm::is_contained(function.parameters(), &variable) ? &variable : nullptr;
  return lookUp(function.getBody(), &place, variable.getName(), meaning) && meaning == &variable;
}

} // namespace

bool Repairs::mendRetry(const Fault &fault) {
  const auto *test = dyn_cast<BinaryOperator>(fault.comparison->syntax);
  int loop = graph.loops[fault.comparison->loop].statement;
  if (!test || loop < 0)
    return false;
  // A comparison in a helper has other uses.
  const FunctionDecl &function = functionOf(graph.statements[loop].call, fault.event);
  const NamedDecl *unused = nullptr;
  if (!lookUp(function.getBody(), test, "", unused))
    return false;
  if (fault.kind == Fault::Kind::WrongRetry)
    return compareWithExpected(fault, function);
  return !runsOnHost(function) && compareBits(*test->getLHS(), *test->getRHS());
}

bool Repairs::compareBits(const Expr &left, const Expr &right) {
  QualType type = left.getType();
  std::optional<edit::TokenSpan> first = context.locator.span(left);
  std::optional<edit::TokenSpan> second = context.locator.span(right);
  // A template's other instantiations may compare something else.
  if (!first || !second || syntaxIndex.hasDependentType(left) ||
      syntaxIndex.hasDependentType(right) || !(type->isFloat32Type() || type->isDoubleType()))
    return false;
  for (const edit::TokenSpan &side : {*first, *second}) {
    insertText(*side.text, side.begin(),
               type->isDoubleType() ? "__double_as_longlong(" : "__float_as_uint(");
    insertText(*side.text, side.end(), ")");
  }
  return true;
}

bool Repairs::compareWithExpected(const Fault &fault, const FunctionDecl &function) {
  const Comparison &comparison = *fault.comparison;
  const auto &test = cast<BinaryOperator>(*comparison.syntax);
  auto isResult = [&](TermId side) {
    return graph.terms[side].op == Op::Read && graph.terms[side].value == fault.event;
  };
  // A test at the top of a loop also decides whether to start, which the new one might not.
  const ValueDecl *expected = comparison.expectedVariable;
  if (!expected || isResult(comparison.left) == isResult(comparison.right))
    return false;
  const Expr &wrong = isResult(comparison.left) ? *test.getRHS() : *test.getLHS();
  QualType type = expected->getType().getNonReferenceType();
  std::optional<edit::TokenSpan> span = context.locator.span(wrong);
  if (!span || !wrong.getType()->isIntegerType() || !type->isIntegerType() ||
      wrong.HasSideEffects(context.ast, /*IncludePossibleEffects=*/false) ||
      context.ast.getIntWidth(type) != context.ast.getIntWidth(wrong.IgnoreImpCasts()->getType()) ||
      !isVisibleAt(*expected, test, function))
    return false;
  repair.edits.push_back(span->replacedBy(expected->getName().str()));
  return true;
}

} // namespace fencelint::ordering
