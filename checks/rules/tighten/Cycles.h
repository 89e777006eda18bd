// Finds the fences that need seq_cst.

#pragma once

#include "checks/rules/tighten/Races.h"

namespace fencelint::tighten {

/// Why an event has to keep its strength: it orders `before` with `after`, and both are in races.
struct Cycle {
  EventId before;
  EventId after;
};

/// Release and acquire forbid every cycle that has at most one race in it. A cycle with two or
/// more, as in store buffering, takes seq_cst. Returns the ordering points that may lie on such a
/// cycle, and its accesses.
std::map<EventId, Cycle> findCycles(SignalWords &words, llvm::ArrayRef<Race> races);

} // namespace fencelint::tighten
