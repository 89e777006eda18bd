// Finds where a thread tells its block, through memory, what a signal has said.

#pragma once

#include "checks/rules/ordering/Parties.h"

namespace fencelint::ordering {

struct Broadcast {
  EventId store;
  EventId load;
  ThreadScope scope; ///< Of the barrier that belongs between the two.
};

/// Those of a read's result that lack their barrier.
std::vector<Broadcast> unjoinedBroadcasts(Search &search, Parties &parties, EventId read);

} // namespace fencelint::ordering
