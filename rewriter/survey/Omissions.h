// Names what a run does not examine, so that its silence is not taken for a clean result.

#pragma once

#include "rewriter/survey/Unit.h"

namespace fencelint {

/// What may hold CUDA under the user's paths, and is neither examined nor excluded by them. Sorted.
std::vector<PassedOver> listOmissions(const Project &project, llvm::ArrayRef<Unit> units);

} // namespace fencelint
