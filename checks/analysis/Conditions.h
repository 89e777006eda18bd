// What is known to hold where an event runs, and which threads run it.

#pragma once

#include "checks/analysis/Values.h"

namespace fencelint::analysis {

/// Comparisons that are known to be true or false.
using Facts = std::map<TermId, bool>;

/// Reasons about the conditions under which events run.
class Conditions {
public:
  Conditions(EventGraph &graph, Values &values)
      : graph(graph), terms(graph.terms), values(values) {}

  /// What follows from a condition, as `And` and `Or` over comparisons and their negations, with
  /// flags, votes and shared variables traced back to what set them.
  TermId implication(TermId condition) { return expand(condition, true, false, 0); }

  /// The comparisons in a condition's implication, each with the truth that it asks for.
  llvm::SmallVector<std::pair<TermId, bool>> leaves(TermId condition);

  /// The facts that hold wherever a guard or a condition does.
  Facts facts(TermId condition);
  /// Adds what follows from `facts` where `others` rule out one side of an "or".
  void resolve(Facts &facts, const Facts &others);
  bool contradicts(const Facts &facts, TermId condition);

  /// The value of a term if a read returned `result`, where that decides it.
  std::optional<int64_t> valueIf(TermId term, EventId read, int64_t result, unsigned depth = 0);

  /// Which barrier must stand between two events, because the signal's threads are only some of
  /// those that touch the payload.
  std::optional<ThreadScope> barrierBetween(const Event &payload, const Event &signal);
  /// Whether only some of a block's threads, picked by their index, run an event.
  bool isByLeaders(const Event &event) { return !selectors(event.guard).empty(); }
  bool isByOneThread(const Event &event);
  /// Whether one and the same thread of a block runs both events.
  bool isSameThread(const Event &a, const Event &b);

private:
  struct Selector {
    enum class Kind { OneInBlock, SomeInEachWarp, Range };
    Kind kind;
    TermId key;

    bool operator==(const Selector &) const = default;
  };

  TermId expand(TermId condition, bool truth, bool ofOtherThread, unsigned depth);
  TermId expandComparison(TermId comparison, bool truth, bool ofOtherThread, unsigned depth);
  void collect(TermId condition, bool truth, Facts &facts);
  bool refutes(const Facts &facts, TermId condition, bool truth, unsigned depth);
  std::optional<Selector> selectorOf(TermId comparison, bool truth);
  const llvm::SmallVector<Selector, 2> &selectors(TermId guard);

  EventGraph &graph;
  Terms &terms;
  Values &values;
  std::map<std::tuple<TermId, bool, bool>, TermId> expanded;
  std::map<TermId, llvm::SmallVector<Selector, 2>> knownSelectors;
};

} // namespace fencelint::analysis
