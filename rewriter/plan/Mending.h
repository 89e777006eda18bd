#pragma once

#include "rewriter/plan/Findings.h"

namespace fencelint {

/// The fixes that can be applied together, and the findings that they leave.
struct Mending {
  std::vector<Finding> fixes;
  std::vector<Finding> left;
  size_t mended = 0; ///< How many of the ordering faults.
};

/// Without `repair`, the exact rewrites alone.
Mending mend(const Findings &findings, const Sites &sites, SourceFiles &files, bool repair);

} // namespace fencelint
