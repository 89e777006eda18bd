#include "checks/protocols/Searches.h"

namespace fencelint {
namespace {

/// The comparisons by which a loop decides to stop.
std::set<TermId> exitTests(Model &model, const Loop &loop) {
  Terms &terms = model.graph.terms;
  std::set<TermId> tests;
  llvm::SmallVector<TermId> work;
  for (TermId exit : loop.exits) {
    work.push_back(terms[exit].b);
    for (auto [comparison, truth] : model.conditions.leaves(terms[exit].b))
      tests.insert(comparison);
  }
  while (!work.empty()) {
    TermId test = work.pop_back_val();
    Term term = terms[test];
    tests.insert(test);
    if (term.op == Op::Not || term.op == Op::And || term.op == Op::Or)
      for (TermId part : {term.a, term.b})
        if (part)
          work.push_back(part);
  }
  return tests;
}

} // namespace

void Search::checkRetry(EventId swap) {
  llvm::SmallVector<int, 4> loops = model.flow.loopsAround(swap);
  const Event &event = model[swap];
  if (loops.empty() || model.values.variesIn(event.address, loops.front()))
    return;
  Terms &terms = model.graph.terms;
  const Loop &loop = model.graph.loops[loops.front()];
  std::set<TermId> tests = exitTests(model, loop);
  TermId result = terms.make(Op::Read, swap);
  // A test at the top of the loop sees what the last iteration left.
  auto is = [&](TermId operand, TermId wanted) {
    return operand == wanted || (terms[operand].op == Op::LoopValue && terms[operand].b == wanted);
  };

  const Comparison *ofFloats = nullptr;
  const Comparison *ofOther = nullptr;
  for (const Comparison &comparison : model.graph.comparisons) {
    if (!tests.contains(comparison.atom) ||
        !loop.events.contains(model.graph.loops[comparison.loop].events.first) ||
        !(is(comparison.left, result) || is(comparison.right, result)))
      continue;
    TermId other = is(comparison.left, result) ? comparison.right : comparison.left;
    bool floats = terms[comparison.atom].op == Op::FloatEqual;
    // `old == old` is the usual guard against NaN.
    if (floats && comparison.left == comparison.right)
      return;
    if (is(other, event.expected) && comparison.left != comparison.right)
      ofFloats = floats ? &comparison : nullptr;
    else if (signals.isUpdate(swap) && !terms.constantOf(other))
      ofOther = &comparison;
    if (is(other, event.expected) && comparison.left != comparison.right && !floats)
      return;
  }
  // The library's own success flag, or any other test of the result, may be what ends the loop.
  auto testsResult = [&](TermId test) {
    return terms[test].op != Op::Not && terms[test].op != Op::And && terms[test].op != Op::Or &&
           model.values.flowsFrom(test, swap);
  };
  if (ofFloats) {
    bool guardsNan = llvm::any_of(
        tests, [&](TermId test) { return testsResult(test) && terms[test].op != Op::FloatEqual; });
    if (!guardsNan && !terms.constantOf(event.expected))
      faults.push_back({.kind = Fault::Kind::FloatRetry, .event = swap, .comparison = ofFloats});
  } else if (ofOther && !tests.contains(terms.apply(Op::Equal, result, event.expected))) {
    faults.push_back({.kind = Fault::Kind::WrongRetry, .event = swap, .comparison = ofOther});
  }
}

} // namespace fencelint
