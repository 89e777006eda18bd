// Finds data that a thread still uses once it has given its lock back.

#pragma once

#include "checks/rules/ordering/Parties.h"

namespace fencelint::ordering {

/// Whether a reader may come to the data after it has let the next writer in. Its acquire orders it
/// with the earlier writers only.
bool mayOutlastLock(Search &search, const Passage &passage);

} // namespace fencelint::ordering
