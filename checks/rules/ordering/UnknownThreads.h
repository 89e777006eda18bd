// Finds the steps of a protocol for which it is not known which threads run them, or on what word.

#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace fencelint::ordering {

/// A signal or a fence that goes by a loop which threads leave at different times, or a fence that
/// their data picks them for, in a kernel whose barriers would let it count for the others. Or a
/// warp's barrier, where a row is only guessed to fit in a warp.
std::optional<EventId> findStepOfUnknownThreads(analysis::AnalysisContext &context, unsigned entry);

} // namespace fencelint::ordering
