// Joins what several views of the same text have found.

#pragma once

#include "checks/core/Finding.h"

namespace fencelint::inline core {

/// One finding for each check at each place, sorted, however many instantiations, kernels or
/// translation units reached it. The order of `findings` does not matter.
std::vector<Finding> mergeFindings(std::vector<Finding> findings);

} // namespace fencelint::inline core
