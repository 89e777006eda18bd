// Which of a block's threads run an event.

#pragma once

#include "checks/analysis/Conditions.h"
#include "checks/analysis/Shapes.h"

#include "llvm/ADT/BitVector.h"

namespace fencelint::analysis {

/// By rank in the block.
using ThreadSet = llvm::BitVector;

struct Runners {
  ThreadSet threads;
  /// They are picked by an equation with a value from run time. Only their number is then right.
  bool isGuessed = false;
};

/// Evaluates each condition on a thread's index for every thread of a block. Where no launch fixes
/// the block, it takes a large one.
class Threads {
public:
  Threads(EventGraph &graph, Values &values, Conditions &conditions, const Shapes &shapes)
      : graph(graph), values(values), conditions(conditions), shapes(shapes) {}

  /// The size of the block whose threads are evaluated.
  std::array<int64_t, 3> sampleBlock(unsigned entry) const;
  /// A term's value in each thread, with `guess` for whatever does not come from the thread's
  /// index. Empty if that does not decide it.
  std::vector<int64_t> evaluate(TermId term, unsigned entry,
                                std::optional<int64_t> guess = std::nullopt, unsigned depth = 0);
  /// Whether a condition tests the thread's index, or a copy of it that a shuffle passed round.
  bool testsIndex(TermId condition, unsigned entry);

  /// An open condition lets all pass, unless it gives a guess.
  const Runners &runnersOf(const Event &event);
  /// The conditions on an event that the thread's index does not decide.
  const Facts &openConditionsOf(const Event &event);
  /// Whether all of a block's threads agree on those.
  bool knowsRunnersOf(const Event &event);
  /// Whether the block's size picks them, so that the sample block's may not be those of another.
  bool dependsOnBlockSize(const Event &event);
  /// Whether its index lets some thread run `a` and not `b`.
  bool hasMoreThreads(const Event &a, const Event &b) {
    return runnersOf(a).threads.test(runnersOf(b).threads);
  }
  /// Whether their indices keep the threads that run one from the other.
  bool areByOtherThreads(const Event &a, const Event &b);
  /// Whether conditions that a block agrees on keep it from running both.
  bool areInOtherBlocks(const Event &a, const Event &b);
  /// Whether a test that a whole grid agrees on parts two events.
  bool areInOtherGrids(const Event &a, const Event &b);

  /// Whether no more than half of a block, picked by index, runs an event.
  bool isByLeaders(const Event &event);
  bool isByOneThread(const Event &event) { return runnersOf(event).threads.count() == 1; }
  bool isByAll(const Event &event) {
    return runnersOf(event).threads.all() && knowsRunnersOf(event);
  }
  /// Whether two threads that are next to each other run it.
  bool isByNeighbours(const Event &event);
  /// Whether each thread that runs `event` runs one of `others` too.
  bool isCoveredBy(const Event &event, llvm::ArrayRef<EventId> others);

  /// Which barrier must stand between two events, because leaders signal for other threads.
  std::optional<ThreadScope> barrierBetween(const Event &payload, const Event &signal);
  /// Whether leaders signal for others, for any access of the signal's entry point.
  bool signalsForOthers(const Event &signal);

private:
  Facts factsOf(const Event &event);
  bool excludes(const Event &a, const Event &b, llvm::function_ref<bool(TermId)> counts);
  /// With no threads, not even clear ones, if the condition picks none that can be named.
  const Runners &passing(TermId condition, bool truth, unsigned entry);

  EventGraph &graph;
  Values &values;
  Conditions &conditions;
  const Shapes &shapes;
  std::map<std::tuple<TermId, bool, unsigned>, Runners> byCondition;
  std::map<std::pair<unsigned, TermId>, Runners> byGuard;
  std::map<std::pair<unsigned, TermId>, Facts> openByGuard;
  std::map<unsigned, ThreadSet> accessors; ///< By entry point.
};

/// Of values by thread. False if there are none.
bool isSameInEachWarp(llvm::ArrayRef<int64_t> byThread);
/// All threads of the warps that have a lane among `lanes`.
ThreadSet warpsOf(const ThreadSet &lanes);

} // namespace fencelint::analysis
