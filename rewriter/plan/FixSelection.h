// Chooses the fixes that a run applies.

#pragma once

#include "rewriter/plan/Findings.h"

namespace fencelint {

/// Which kinds of fix are made besides the exact rewrites.
struct Grades {
  bool repair = false;
  bool tighten = false;
};

/// The fixes that can be applied together, and the findings that they leave.
struct FixSelection {
  std::vector<Finding> fixes;
  std::vector<Finding> left;
  size_t mended = 0; ///< How many of the ordering faults.
  size_t tightened = 0;
};

FixSelection selectFixes(const Findings &findings, const edit::Sites &sites, SourceFiles &files,
                         Grades grades);

} // namespace fencelint
