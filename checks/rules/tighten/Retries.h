// Proves that a loop's failed tries leave no trace, so that a run may be judged as if it had none.

#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace fencelint::tighten {

/// Whether a condition holds only if a compare-and-swap has swapped, or an exchange of a constant
/// has changed its word.
bool provesSuccess(analysis::AnalysisContext &context, TermId condition, EventId attempt);

/// Whether such an attempt is made again and again until it succeeds, and nothing else happens
/// until then.
bool isRetriedToSuccess(analysis::AnalysisContext &context, EventId attempt);

/// Whether a load is all that its loop does, reading `value` ends that loop, and nothing else
/// depends on what it read.
bool waitsFor(analysis::AnalysisContext &context, EventId load, int64_t value);

} // namespace fencelint::tighten
