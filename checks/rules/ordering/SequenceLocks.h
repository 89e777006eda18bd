// Finds the sequence locks that lack more than an acquire and a release.

#pragma once

#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {

/// Whether a protocol's words are the counters of a sequence lock that lacks an inner fence: the
/// writer's after it opens, or the reader's before it looks again.
bool lacksInnerFence(Search &search, llvm::ArrayRef<EventId> accesses);

} // namespace fencelint::ordering
