// Passes a kernel's launches on from the units that make them to the one that defines it.

#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint::driver {

/// Of the kernels that the unit only declares.
std::vector<LaunchSummary> summariseLaunches(analysis::AnalysisContext &context,
                                             clang::ASTContext &ast);

/// Gives the graph's kernels their launches. Returns the names of all that other units can launch.
std::vector<std::string> adoptLaunches(llvm::ArrayRef<LaunchSummary> launches, EventGraph &graph,
                                       clang::ASTContext &ast);

} // namespace fencelint::driver
