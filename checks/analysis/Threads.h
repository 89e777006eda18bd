// Which of a block's threads run an event, and which barrier joins two such sets.

#pragma once

#include "checks/analysis/Conditions.h"
#include "checks/analysis/Shapes.h"

#include "llvm/ADT/BitVector.h"

namespace fencelint::analysis {

/// Evaluates each condition on a thread's index for every thread of a block. Where no launch fixes
/// the block, it takes a large one.
class Threads {
public:
  Threads(const EventGraph &graph, Values &values, Conditions &conditions, const Shapes &shapes)
      : graph(graph), values(values), conditions(conditions), shapes(shapes) {}

  /// Whether no more than half of a block, picked by index, runs an event.
  bool isByLeaders(const Event &event);
  bool isByOneThread(const Event &event) { return runnersOf(event).count() == 1; }

  /// Whether two threads that are next to each other run it.
  bool isByNeighbours(const Event &event);

  /// Whether one thread may run both.
  bool mayShareRunner(const Event &a, const Event &b);
  /// Whether each thread that runs `event` runs one of `others` too.
  bool isCoveredBy(const Event &event, llvm::ArrayRef<EventId> others);

  /// Which barrier must stand between two events, because leaders signal for other threads.
  std::optional<ThreadScope> barrierBetween(const Event &payload, const Event &signal);
  /// Whether a condition that cannot be evaluated picks the threads of one and not of the other, so
  /// that the answer above is a guess.
  bool mayStandForOthers(const Event &signal, const Event &payload);
  /// Whether leaders signal for others, for any access of the signal's entry point.
  bool signalsForOthers(const Event &signal);
  /// Whether a barrier's name and count let it join each of a payload's threads to a signalling
  /// one.
  bool joins(const Event &barrier, const Event &payload, const Event &signal);
  /// The same with no benefit of the doubt, for an edit to rest on.
  bool surelyJoins(const Event &barrier, const Event &payload, const Event &signal);

  /// Whether `first` may join a payload's threads to some that `others`, in order from the signal,
  /// join to a signalling one.
  bool mayRelay(const Event &first, llvm::ArrayRef<EventId> others, const Event &payload,
                const Event &signal);

private:
  using Set = llvm::BitVector; ///< By rank in the block.

  std::array<int64_t, 3> sampleBlock(unsigned entry) const;
  /// For each thread, with `uniform` for the values that the block shares. Empty if a value
  /// depends on the thread in a way that is not known.
  std::vector<int64_t> evaluate(TermId term, unsigned entry, std::optional<int64_t> uniform);
  const Set &passing(TermId condition, bool truth, unsigned entry);
  /// A condition that cannot be evaluated lets all pass.
  const Set &runnersOf(const Event &event);
  bool knowsRunnersOf(const Event &event);
  /// Those that run a barrier with the name, the warp and the mask of one of `others`. Nothing if
  /// that is not known.
  std::optional<Set> groupedWith(const Event &barrier, const Set &others);
  /// Whether that may hold for each of a payload's threads that runs the barrier.
  bool mayGroup(const Event &barrier, const Event &payload, const Set &others);
  /// Those that run a block's barrier under a name that one of `others` may use in one of `halves`.
  Set meetingByName(const Event &barrier, llvm::ArrayRef<EventId> halves, const Set &others);

  const EventGraph &graph;
  Values &values;
  Conditions &conditions;
  const Shapes &shapes;
  std::map<std::tuple<TermId, bool, std::array<int64_t, 3>>, Set> byCondition;
  std::map<std::pair<unsigned, TermId>, Set> byGuard;
  std::map<unsigned, Set> accessors; ///< By entry point.
};

} // namespace fencelint::analysis
