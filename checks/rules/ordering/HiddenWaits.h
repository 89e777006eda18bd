// Finds the waits whose result goes through memory, so that no signal shows them.

#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace fencelint::ordering {

/// Whether a loop stores something on account of a strong read, and may end by loading that.
bool mayWaitThroughMemory(analysis::AnalysisContext &context, EventId read);

} // namespace fencelint::ordering
