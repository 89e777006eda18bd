// Finds NOLINT comments that hide nothing.

#pragma once

#include "rewriter/plan/FindingFilter.h"

namespace fencelint {

inline constexpr llvm::StringLiteral unusedSuppressionCheck = "fencelint-unused-suppression";

/// A finding for each name of ours in a NOLINT comment that is known to suppress nothing.
std::vector<Finding> findUnusedSuppressions(const Survey &survey, const Project &project,
                                            FindingFilter &findingFilter);

} // namespace fencelint
