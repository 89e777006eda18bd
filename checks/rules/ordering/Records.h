// Proves that a thread's data is in the record, such as a tree's node, that it signals for.

#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace fencelint::ordering {

/// Whether the index or the pointer that picks an access's record also picks a signal's word, or an
/// entry of a table on the way to that word.
bool isInRecordOf(analysis::AnalysisContext &context, EventId access, EventId signal);

} // namespace fencelint::ordering
