// Searches along an event graph's edges.

#pragma once

#include "checks/analysis/Budget.h"
#include "checks/ir/EventGraph.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <deque>
#include <functional>

namespace fencelint::analysis {

enum class Direction { Forward, Backward };

/// An event, and what a search has passed on its way there.
struct Step {
  EventId event;
  uint8_t marks = 0;
};

class Flow {
public:
  Flow(const EventGraph &graph, Budget &budget);

  llvm::ArrayRef<EventId> next(EventId event, Direction direction) const {
    return direction == Direction::Forward ? successors[event] : graph.events[event].predecessors;
  }

  /// Visits what lies beyond `start`, nearest first, once for each set of marks. `advance` may
  /// change the marks, and says whether to go on from there.
  void search(Step start, Direction direction, llvm::function_ref<bool(Step &)> advance);

  /// Whether a path leads from one event to another that passes none that `stops` accepts.
  bool leads(EventId from, EventId to, llvm::function_ref<bool(EventId)> stops);
  bool leads(EventId from, EventId to) {
    return leads(from, to, [](EventId) { return false; });
  }
  /// Whether such a path passes no barrier for the whole block.
  bool leadsUnjoined(EventId from, EventId to) {
    return leads(from, to, [&](EventId id) { return graph.events[id].isBlockBarrier(); });
  }
  /// Whether one event leads to the other, and only by way of a barrier of at least some scope.
  bool areSeparated(EventId a, EventId b, ThreadScope scope);
  /// A quick test that every path passes.
  bool mayLead(EventId from, EventId to) const {
    return graph.events[from].entry == graph.events[to].entry && from <= lastBefore(to);
  }

  /// The events of a path, both ends included. Empty if there is none.
  std::vector<EventId> cheapestPath(EventId from, EventId to,
                                    llvm::function_ref<uint64_t(const Event &)> costOf) const;

  /// The loops around an event that can repeat, innermost first.
  llvm::SmallVector<int, 4> loopsAround(EventId event) const;

  /// A search that goes only as far as its questions need.
  class Search {
  public:
    Search(Flow &flow, Step start, Direction direction, std::function<bool(Step &)> advance)
        : flow(flow), direction(direction), advance(std::move(advance)), work{start} {}

    /// False when there is nothing left to visit.
    bool proceed();
    bool reaches(EventId event);

  private:
    Flow &flow;
    Direction direction;
    std::function<bool(Step &)> advance;
    std::deque<Step> work;
    llvm::DenseSet<uint64_t> seen;
  };

private:
  /// No path to an event passes beyond this one.
  EventId lastBefore(EventId event) const;

  const EventGraph &graph;
  Budget &budget;
  std::vector<llvm::SmallVector<EventId, 2>> successors;
};

} // namespace fencelint::analysis
