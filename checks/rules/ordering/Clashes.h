// Judges whether it matters which of two threads of a block comes to a place first.

#pragma once

#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {

/// For two events that may touch the same bytes. It does not matter if both read, if they commute,
/// if one is there to wait for the other, or if a counter has given each its own place.
bool mayClash(Search &search, EventId first, EventId second);

/// Whether a leader may signal by a word before other threads have made their own change to it.
bool mayOvertake(Search &search, EventId signal, EventId change);

/// Whether two accesses meet only within a block, as they do in shared memory.
bool isBlocksOwn(analysis::AnalysisContext &context, EventId a, EventId b);

/// Whether a load waits for nothing, whatever it decides.
bool isLook(analysis::AnalysisContext &context, EventId access);

} // namespace fencelint::ordering
