#pragma once

#include "rewriter/plan/Findings.h"

namespace fencelint {

/// The fixes that can be applied together, and the findings that they leave.
struct Mending {
  std::vector<Finding> fixes;
  std::vector<Finding> left;
  size_t mended = 0; ///< How many of the ordering faults.
  size_t tightened = 0;
};

/// With neither `repair` nor `tighten`, the exact rewrites alone.
Mending mend(const Findings &findings, const Sites &sites, SourceFiles &files, bool repair,
             bool tighten);

} // namespace fencelint
