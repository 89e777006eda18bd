// Judges whether it matters which of two threads of a block comes to a place first.

#pragma once

#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {

/// For two events that may touch the same bytes. It does not matter if both read, if they commute,
/// or if each has a place of its own.
bool mayClash(Search &search, EventId first, EventId second);

/// For two accesses to a word that threads synchronise by: whether one waits for the other,
/// or both are steps by which equals compete for the word.
bool takeTurns(Search &search, EventId first, EventId second);

} // namespace fencelint::ordering
