// Checks a change to a hand-off against the PTX memory model.

#pragma once

#include "checks/handoff/Signals.h"

namespace fencelint::handoff {

/// One way through a hand-off. Each side lists events of the graph in the order in which they run.
struct Route {
  std::vector<EventId> writer; ///< From the payload to the write of the signal.
  std::vector<EventId> reader; ///< From the read of the signal to the payload.
  ThreadScope span;            ///< The least scope that holds both sides.
};

/// A new event that runs wherever a path enters a statement, or wherever one leaves it.
struct Insertion {
  EventRange statement;
  Event event;
};

/// A change to a graph, as the model has to see it.
struct GraphEdit {
  std::map<EventId, Event> replaced; ///< An event that is dropped becomes a `Join`.
  std::multimap<EventId, Event> insertedBefore;
  std::multimap<EventId, Event> insertedAfter;
  std::vector<Insertion> onEntering;
  std::vector<Insertion> onLeaving;
};

enum class Proof { Holds, Fails, TooLarge };

/// The events of a shortest path, both ends included. Empty if there is none.
std::vector<EventId> shortestPath(analysis::AnalysisContext &context, EventId from, EventId to);

/// Likewise the path with the least ordering on it, among those that best suit the conditions under
/// which its ends run.
std::vector<EventId> weakestPath(analysis::AnalysisContext &context, EventId from, EventId to);

/// Reduces a route to a program of a few threads, with and without the amendment, and compares what
/// the PTX model allows of the two.
Proof addsNoOutcome(analysis::AnalysisContext &context, const Route &route,
                    const GraphEdit &graphEdit);

} // namespace fencelint::handoff
