// Finds the races on a protocol's own words, which a repair of its fences would leave.

#pragma once

#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {

/// Whether an access is ordinary or narrow, and may meet another thread's strong one.
bool mayRaceOnWord(Search &search, EventId access);

} // namespace fencelint::ordering
