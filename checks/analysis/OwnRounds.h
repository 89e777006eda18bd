// Finds values that threads disagree on only because they go round a loop unequally often.

#pragma once

#include "checks/analysis/Values.h"

namespace fencelint::analysis {

/// Whether a term looks the same for a whole block, but holds the counter of a loop that each
/// thread leaves by its own index or data.
bool hidesOwnRounds(const EventGraph &graph, Values &values, TermId term);

} // namespace fencelint::analysis
