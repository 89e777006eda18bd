#pragma once

#include "checks/Finding.h"

namespace fencelint {

/// One finding for each check at each place, sorted, however many instantiations, kernels or
/// translation units reached it. The order of `findings` does not matter.
std::vector<Finding> mergeFindings(std::vector<Finding> findings);

} // namespace fencelint
