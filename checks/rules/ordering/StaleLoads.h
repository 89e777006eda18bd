// Finds the loads that no fence refreshes, or that the compiler may make so.

#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace fencelint::ordering {

/// Whether a load asks for the read-only cache, or is sure to be given it.
bool usesReadOnlyCache(analysis::AnalysisContext &context, EventId read);

/// Whether an access may escape a fence although no warning says so. That blocks a repair.
bool mayEscapeFences(analysis::AnalysisContext &context, EventId access);

/// Whether an entry point, or a function that it calls, has a `__restrict__` variable.
bool declaresRestricted(const EventGraph &graph, unsigned entry);

} // namespace fencelint::ordering
