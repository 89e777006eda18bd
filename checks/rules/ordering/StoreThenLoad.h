// Finds the protocols that an acquire and a release cannot mend.

#pragma once

#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {

/// Whether the accesses to a protocol's words may be like Dekker's, where a thread writes one word
/// and goes on unless another tells it to stay out. That rests on the order of the words among
/// themselves, which no repair looks at.
bool mayNeedTotalOrder(Search &search, llvm::ArrayRef<EventId> accesses);

} // namespace fencelint::ordering
