// Finds where two threads of a block may touch the same bytes with no barrier between.

#pragma once

#include "checks/rules/ordering/Parties.h"

namespace fencelint::ordering {

/// The two are in a thread's order, unless they are in two arms of a branch or are one access.
struct BlockRace {
  EventId first;
  EventId second;
  ThreadScope scope; ///< Of the barrier that belongs between the two.
  bool mayBeInOneWarp = true;
};

/// What cannot be decided counts as one. Whether a signal orders the two is for the caller to
/// judge.
std::vector<BlockRace> findBlockRaces(Search &search, Parties &parties, unsigned entry);

} // namespace fencelint::ordering
