// Finds the protocols that an acquire and a release cannot mend.

#pragma once

#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {

/// Whether the accesses to a protocol's words are like Dekker's, and lack a seq_cst fence. There,
/// each of two threads writes one word and goes on unless the other's tells it to stay out.
bool lacksTotalOrder(Search &search, llvm::ArrayRef<EventId> accesses);

} // namespace fencelint::ordering
