// Finds where a thread passes a value to its block through memory, with no barrier between.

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

/// Those of any value in an entry point that lack theirs.
std::vector<Broadcast> unjoinedStores(Search &search, unsigned entry);

} // namespace fencelint::ordering
