// Searches along an event graph's edges.

#pragma once

#include "checks/ir/EventGraph.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace fencelint::analysis {

enum class Direction { Forward, Backward };

/// Walks an event graph, within a budget of steps.
class Flow {
public:
  explicit Flow(const EventGraph &graph);

  llvm::ArrayRef<EventId> next(EventId event, Direction direction) const {
    return direction == Direction::Forward ? successors[event] : graph.events[event].predecessors;
  }

  /// The events that lie beyond `start`. One that `stops` accepts is reached but not passed.
  llvm::DenseSet<EventId> reach(EventId start, Direction direction,
                                llvm::function_ref<bool(EventId)> stops);

  /// How many events a search from one event may visit. It shrinks as an entry point's signals
  /// grow in number, which keeps the whole near linear.
  size_t horizon(EventId start) const { return horizons[graph.events[start].entry]; }

  /// The loops around an event that can repeat, innermost first.
  llvm::SmallVector<int, 4> loopsAround(EventId event) const;

  /// False once the budget is spent, after which searches find nothing.
  bool spend(size_t steps = 1);
  void renewBudget();

private:
  const EventGraph &graph;
  std::vector<llvm::SmallVector<EventId, 2>> successors;
  std::vector<size_t> horizons;
  size_t stepsLeft = 0;
};

} // namespace fencelint::analysis
