// Lists the branches that the flags leave off. A build may have flags that no database records.

#pragma once

#include "rewriter/survey/Unit.h"

namespace fencelint {

struct InactiveBranch {
  Position at;                     ///< Of the directive that starts it.
  std::vector<std::string> macros; ///< That its conditional tests, less the compiler's own.
};

/// The outermost branches that no device pass takes, in the files in scope that one reads, less
/// those that are for the host whatever the flags. Sorted.
std::vector<InactiveBranch> listInactiveBranches(const Project &project,
                                                 llvm::ArrayRef<Unit> units);

} // namespace fencelint
