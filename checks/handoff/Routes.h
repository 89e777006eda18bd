// The path through a hand-off that the memory model is shown, and a change to what lies on it.

#pragma once

#include "checks/handoff/Signals.h"

namespace fencelint::handoff {

/// A new event that runs wherever a path enters a statement, or wherever one leaves it.
struct Insertion {
  EventRange statement;
  Event event;
};

/// A change to a graph, as the model has to see it.
struct GraphEdit {
  std::map<EventId, Event> replaced; ///< An event that is dropped becomes a `Join`.

  std::vector<Insertion> onEntering;
  std::vector<Insertion> onLeaving;
};

/// The events of the path with the least ordering on it, among those that best suit the conditions
/// under which its ends run. Both ends are included. Empty if there is no path.
std::vector<EventId> weakestPath(analysis::AnalysisContext &context, EventId from, EventId to);

} // namespace fencelint::handoff
