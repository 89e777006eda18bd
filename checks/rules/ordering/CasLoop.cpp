// fencelint-cas-loop: a compare-and-swap loop that is retried on the wrong test.

#include "checks/rules/ordering/Repairs.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace fencelint::ordering::casLoop {
namespace {

using namespace clang;

Wording wordFloatTest(const Fault &, const Event &) {
  return {"this compare-and-swap is retried by comparing floats, so it never ends on NaN and can "
          "lose an update on a signed zero",
          "compare bits, or go by the flag that compare_exchange_strong returns"};
}

Wording wordWrongTest(const Fault &, const Event &) {
  return {"the result of this compare-and-swap is not compared with the value it expected, so "
          "an update can be repeated or lost",
          "compare with the expected value, or go by the flag that compare_exchange_strong "
          "returns"};
}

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

/// The function that holds a fault's loop, if its test is written there too. A comparison in a
/// helper has other uses, and of two that are alike it is not known which is the test.
const FunctionDecl *ownerOfTest(Repairs &repairs, const Fault &fault) {
  int loop = repairs.graph.loops[fault.comparison->loop].statement;
  if (!isa<BinaryOperator>(fault.comparison->syntax) || loop < 0 ||
      llvm::any_of(
          repairs.graph.comparisons,
          [&](const Comparison &other) {
            return other.atom == fault.comparison->atom && other.syntax != fault.comparison->syntax;
          }))
    return nullptr;
  const FunctionDecl &function =
      repairs.functionOf(repairs.graph.statements[loop].call, fault.event);
  const NamedDecl *unused = nullptr;
  return lookUp(function.getBody(), fault.comparison->syntax, "", unused) ? &function : nullptr;
}

bool compareBits(Repairs &repairs, const Fault &fault) {
  const FunctionDecl *function = ownerOfTest(repairs, fault);
  const Terms &terms = repairs.graph.terms;
  // A test before the swap also decides whether to start, and a NaN may be what lets it.
  bool followsSwap =
      llvm::any_of(std::array{fault.comparison->left, fault.comparison->right}, [&](TermId side) {
        return repairs.context.values.flowsFrom(side, fault.event) &&
               terms[terms.unconverted(side)].op != Op::LoopValue;
      });
  if (!function || !followsSwap || Repairs::runsOnHost(*function))
    return false;
  const Expr &left = *cast<BinaryOperator>(fault.comparison->syntax)->getLHS();
  const Expr &right = *cast<BinaryOperator>(fault.comparison->syntax)->getRHS();
  QualType type = left.getType();
  std::optional<edit::TokenSpan> first = repairs.unit.locator.span(left);
  std::optional<edit::TokenSpan> second = repairs.unit.locator.span(right);
  if (!first || !second || repairs.mayHaveOtherType(left) || repairs.mayHaveOtherType(right) ||
      !(type->isFloat32Type() || type->isDoubleType()))
    return false;
  for (const edit::TokenSpan &side : {*first, *second}) {
    repairs.insertText(*side.text, side.begin(),
                       type->isDoubleType() ? "__double_as_longlong(" : "__float_as_uint(");
    repairs.insertText(*side.text, side.end(), ")");
  }
  return true;
}

/// Whether a variable is named after a loop, or in a `return`.
bool isUsedBeyond(const Stmt *syntax, const Decl *variable, const Stmt &loop, bool &isBeyond) {
  if (!syntax)
    return false;
  if (const auto *name = dyn_cast<DeclRefExpr>(syntax))
    return isBeyond && name->getDecl() == variable;
  bool inReturn = true;
  bool isUsed = llvm::any_of(syntax->children(), [&](const Stmt *child) {
    return isUsedBeyond(child, variable, loop, isa<ReturnStmt>(syntax) ? inReturn : isBeyond);
  });
  isBeyond |= syntax == &loop;
  return isUsed;
}

/// Whether a loop may be right to stop on another value than the one it expected: it steps towards
/// a goal, goes on to use the value that it waited to see, or tells that way out from another.
bool mayBeMeant(const EventGraph &graph, const Fault &fault, const FunctionDecl &function,
                const Expr &result, TermId awaited) {
  const Terms &terms = graph.terms;
  const Event &swap = graph.events[fault.event];
  // One that loads the word afresh in each round sees its own step, and so goes on to a fixed
  // point.
  Term expected = terms[terms.unconverted(swap.expected)];
  if (expected.op != Op::LoopValue || accessOf(graph, terms.unconverted(expected.b)) != &swap)
    return true;
  if (awaited != terms.unconverted(swap.value))
    return awaited != terms.unconverted(expected.a);
  const auto *name = dyn_cast<DeclRefExpr>(result.IgnoreParenImpCasts());
  const Stmt &loop = *graph.statements[graph.loops[fault.comparison->loop].statement].syntax;
  bool isBeyond = false;
  return !name || graph.loops[fault.comparison->loop].exits.size() > 1 ||
         name->getDecl()->getType()->isReferenceType() ||
         isUsedBeyond(function.getBody(), name->getDecl(), loop, isBeyond);
}

bool compareWithExpected(Repairs &repairs, const Fault &fault) {
  const FunctionDecl *function = ownerOfTest(repairs, fault);
  if (!function)
    return false;
  const Comparison &comparison = *fault.comparison;
  const auto &test = cast<BinaryOperator>(*comparison.syntax);
  auto isResult = [&](TermId side) {
    return accessOf(repairs.graph, repairs.graph.terms.unconverted(side)) ==
           &repairs.graph.events[fault.event];
  };
  // A test at the top of a loop also decides whether to start, which the new one might not.
  const ValueDecl *expected = comparison.expectedVariable;
  if (!expected || isResult(comparison.left) == isResult(comparison.right))
    return false;
  if (mayBeMeant(repairs.graph, fault, *function,
                 isResult(comparison.left) ? *test.getLHS() : *test.getRHS(),
                 isResult(comparison.left) ? comparison.right : comparison.left))
    return false;
  const Expr &wrong = isResult(comparison.left) ? *test.getRHS() : *test.getLHS();
  QualType type = expected->getType().getNonReferenceType();
  std::optional<edit::TokenSpan> span = repairs.unit.locator.span(wrong);
  if (!span || !wrong.getType()->isIntegerType() || !type->isIntegerType() ||
      wrong.HasSideEffects(repairs.unit.ast, /*IncludePossibleEffects=*/false) ||
      repairs.unit.ast.getIntWidth(type) !=
          repairs.unit.ast.getIntWidth(wrong.IgnoreImpCasts()->getType()) ||
      !isVisibleAt(*expected, test, *function))
    return false;
  repairs.repair.edits.push_back(span->replacedBy(expected->getName().str()));
  return true;
}

constexpr FaultKind floatTest{casLoopCheck, FaultKind::Proof::None, wordFloatTest, compareBits};
constexpr FaultKind wrongTest{casLoopCheck, FaultKind::Proof::None, wordWrongTest,
                              compareWithExpected};

/// The comparisons by which a loop decides to stop.
std::set<TermId> exitTests(analysis::AnalysisContext &context, const Loop &loop) {
  Terms &terms = context.graph.terms;
  std::set<TermId> tests;
  std::set<TermId> visited;
  llvm::SmallVector<TermId> work;
  for (TermId exit : loop.exits) {
    work.push_back(terms[exit].b);
    for (auto [comparison, truth] : context.conditions.leaves(terms[exit].b))
      tests.insert(comparison);
  }
  while (!work.empty()) {
    TermId test = work.pop_back_val();
    Term term = terms[test];
    if (!test || !visited.insert(test).second)
      continue;
    tests.insert(test);
    // A flag carries the outcome of a comparison to the loop's head.
    if (term.op == Op::Not || term.op == Op::And || term.op == Op::Or || term.op == Op::LoopValue ||
        term.op == Op::Select || term.op == Op::Extend || term.op == Op::Truncate ||
        (term.op == Op::Equal && terms.constantOf(term.b) == 0))
      llvm::append_values(work, term.a, term.b, term.c);
  }
  return tests;
}

/// Whether a test applies some function to a value, as `isnan` does. That may be what ends the
/// loop.
bool testsThroughFunction(const Terms &terms, TermId test, TermId value) {
  return terms[test].op == Op::Equal &&
         llvm::any_of(std::array{terms[test].a, terms[test].b}, [&](TermId side) {
           Term call = terms[terms.unconverted(side)];
           return call.op == Op::Other && terms.unconverted(call.a) == value;
         });
}

/// What a comparison holds the result of a swap against; 0 if it is not about that result.
TermId otherSideOf(const Comparison &comparison, TermId result, const Terms &terms) {
  std::array sides{terms.unconverted(comparison.left), terms.unconverted(comparison.right)};
  // A test before the swap sees what the last iteration left.
  if (!llvm::is_contained(sides, result))
    for (TermId &side : sides)
      side = terms[side].op == Op::LoopValue ? terms.unconverted(terms[side].b) : side;
  return llvm::is_contained(sides, result) ? sides[sides[0] == result ? 1 : 0] : 0;
}

} // namespace

void examine(Search &search, EventId access) {
  analysis::AnalysisContext &context = search.context;
  const Event &swap = context[access];
  Terms &terms = context.graph.terms;
  if (swap.rmw != RmwKind::CompareAndSwap || terms.constantOf(swap.expected))
    return;
  llvm::SmallVector<int, 4> loops = context.flow.loopsAround(access);
  if (loops.empty() || variesIn(context.graph, swap.address, loops.front()))
    return;
  const Loop &loop = context.graph.loops[loops.front()];
  std::set<TermId> tests = exitTests(context, loop);
  TermId result = terms.make(Op::Read, access);
  TermId expected = terms.unconverted(swap.expected);
  // Bits are compared, by the user or within a compare-exchange.
  if (llvm::any_of(tests, [&](TermId test) {
        return terms[test].op == Op::Equal &&
               std::minmax({terms.unconverted(terms[test].a), terms.unconverted(terms[test].b)}) ==
                   std::minmax({result, expected});
      }))
    return;

  const FaultKind *kind = nullptr;
  const Comparison *culprit = nullptr;
  for (const Comparison &comparison : context.graph.comparisons) {
    if (!loop.events.contains(context.graph.loops[comparison.loop].events.first) ||
        !tests.contains(comparison.atom))
      continue;
    TermId other = otherSideOf(comparison, result, terms);
    if (!other)
      continue;
    // `old == old` is the usual guard against NaN.
    if (other == (terms[comparison.atom].op == Op::FloatEqual ? result : expected))
      return;
    if (other == expected ||
        (!kind && search.signals.isUpdate(access) && !terms.constantOf(other))) {
      kind = other == expected ? &floatTest : &wrongTest;
      culprit = &comparison;
    }
  }
  if (kind &&
      llvm::none_of(tests, [&](TermId test) { return testsThroughFunction(terms, test, result); }))
    search.report(*kind, Fault{.event = access, .comparison = culprit});
}

} // namespace fencelint::ordering::casLoop
