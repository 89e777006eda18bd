// Finds barriers that some threads miss because they leave a loop by themselves.

#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace fencelint::ordering {

/// Such a barrier still completes, but orders nothing for those threads. Its guard does not show
/// this, since a guard tells only of one round and of the ways out that lead to it.
std::optional<EventId> findMissedBarrier(analysis::AnalysisContext &context, unsigned entry);

} // namespace fencelint::ordering
