// Proves that an update gives each thread a place that no other thread has at the time.

#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace fencelint::ordering {

/// Whether two threads that run two accesses are kept apart by what their updates returned: each
/// has a ticket of its own, or only one ever wins the word that belongs to the place.
bool areOwnPlaces(analysis::AnalysisContext &context, EventId a, EventId b);

} // namespace fencelint::ordering
