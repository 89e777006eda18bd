// Finds waits that a thread may pass on the value of the round before.

#pragma once

#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {

/// Whether one thread shuts a word behind a wait, while another of its block may go on to wait for
/// the same value again with no barrier between.
bool mayPassOnStaleValue(Search &search, EventId wait);

} // namespace fencelint::ordering
