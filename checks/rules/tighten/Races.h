// Finds the pairs of strong accesses that no release and acquire order.

#pragma once

#include "checks/rules/tighten/SignalWords.h"

namespace fencelint::tighten {

/// `first` can come before `second` at their word, in a way that a program may notice and that no
/// release and acquire turn into synchronisation: a read that misses a write, or a write that is
/// overwritten. Either may be `unseenAccess`.
struct Race {
  EventId first;
  EventId second;
};

/// Stands for the other side of a word that has only one in sight.
inline constexpr EventId unseenAccess = ~0U - 2;

std::vector<Race> findRaces(SignalWords &words);

} // namespace fencelint::tighten
