// Finds compare-and-swap loops that are retried on the wrong test.

#include "checks/rules/ordering/Searches.h"

namespace fencelint::ordering {
namespace {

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
        term.op == Op::Select || (term.op == Op::Equal && terms.constantOf(term.b) == 0))
      llvm::append_values(work, term.a, term.b, term.c);
  }
  return tests;
}

/// Whether a test applies some function to a value, as `isnan` does. That may be what ends the
/// loop.
bool testsThroughFunction(const Terms &terms, TermId test, TermId value) {
  return terms[test].op == Op::Equal &&
         llvm::any_of(std::array{terms[test].a, terms[test].b}, [&](TermId side) {
           return terms[side].op == Op::Other && terms[side].a == value;
         });
}

} // namespace

void Search::checkRetry(EventId swap) {
  llvm::SmallVector<int, 4> loops = context.flow.loopsAround(swap);
  const Event &event = context[swap];
  if (loops.empty() || context.values.variesIn(event.address, loops.front()) ||
      context.graph.terms.constantOf(event.expected))
    return;
  Terms &terms = context.graph.terms;
  const Loop &loop = context.graph.loops[loops.front()];
  std::set<TermId> tests = exitTests(context, loop);
  TermId result = terms.make(Op::Read, swap);
  // Bits are compared, by the user or within a compare-exchange.
  if (tests.contains(terms.apply(Op::Equal, result, event.expected)))
    return;

  std::optional<Fault> fault;
  for (const Comparison &comparison : context.graph.comparisons) {
    if (!tests.contains(comparison.atom) ||
        !loop.events.contains(context.graph.loops[comparison.loop].events.first))
      continue;
    // A test before the swap sees what the last iteration left.
    bool isAhead = comparison.left != result && comparison.right != result;
    auto latest = [&](TermId operand) {
      return isAhead && terms[operand].op == Op::LoopValue ? terms[operand].b : operand;
    };
    if (latest(comparison.left) != result && latest(comparison.right) != result)
      continue;
    TermId other = latest(latest(comparison.left) == result ? comparison.right : comparison.left);
    bool floats = terms[comparison.atom].op == Op::FloatEqual;
    // `old == old` is the usual guard against NaN.
    if (floats ? other == result : other == event.expected)
      return;
    if (other == event.expected)
      fault = {.kind = Fault::Kind::FloatRetry, .event = swap, .comparison = &comparison};
    else if (!fault && signals.isUpdate(swap) && !terms.constantOf(other))
      fault = {.kind = Fault::Kind::WrongRetry, .event = swap, .comparison = &comparison};
  }
  if (fault &&
      llvm::none_of(tests, [&](TermId test) { return testsThroughFunction(terms, test, result); }))
    faults.push_back(*fault);
}

} // namespace fencelint::ordering
