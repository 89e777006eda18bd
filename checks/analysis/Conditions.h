// What is known to hold where an event runs.

#pragma once

#include "checks/analysis/Budget.h"
#include "checks/analysis/Values.h"

namespace fencelint::analysis {

/// Comparisons that are known to be true or false.
using Facts = std::map<TermId, bool>;

inline bool holds(Facts::value_type fact, const Facts &facts) {
  auto same = facts.find(fact.first);
  return same != facts.end() && same->second == fact.second;
}

/// Reasons about the conditions under which events run.
class Conditions {
public:
  Conditions(EventGraph &graph, Budget &budget, Values &values)
      : graph(graph), terms(graph.terms), budget(budget), values(values) {}

  /// What follows from a condition, as `And` and `Or` over comparisons and their negations, with
  /// flags, votes and shared variables traced back to what set them.
  TermId implication(TermId condition) { return expand(condition, true, false, 0); }

  /// The comparisons in a condition's implication, each with the truth that it asks for.
  llvm::SmallVector<std::pair<TermId, bool>> leaves(TermId condition);

  /// The facts that hold wherever a guard or a condition does.
  Facts facts(TermId condition);
  /// Those that need not hold where another does.
  Facts factsBeyond(TermId condition, TermId other);
  /// Adds what follows from `facts` where `others` rule out one side of an "or".
  void resolve(Facts &facts, const Facts &others);
  bool contradicts(const Facts &facts, TermId condition);

  /// The value of a term if a read returned `result`, where that decides it.
  std::optional<int64_t> valueIf(TermId term, EventId read, int64_t result);

private:
  TermId expand(TermId condition, bool truth, bool ofOtherThread, unsigned depth);
  bool isWorthTracing(TermId operand, bool isFlag);
  TermId expandComparison(TermId comparison, bool truth, bool ofOtherThread, unsigned depth);
  void collect(TermId condition, bool truth, Facts &facts);

  EventGraph &graph;
  Terms &terms;
  Budget &budget;
  Values &values;
  std::map<std::tuple<TermId, bool, bool>, TermId> expanded;
};

} // namespace fencelint::analysis
