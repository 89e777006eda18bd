// Finds where a thread tells its block, through memory, what a signal has said.

#pragma once

#include "checks/rules/ordering/BlockRaces.h"
#include "checks/rules/ordering/Parties.h"

namespace fencelint::ordering {

/// The stores of a read's result, and the loads of it, that lack their barrier.
std::vector<BlockRace> unjoinedBroadcasts(Search &search, Parties &parties, EventId read);

} // namespace fencelint::ordering
