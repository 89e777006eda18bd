// The legacy names that a whole project defines as macros, also in files that no pass reads.

#pragma once

#include "rewriter/survey/Unit.h"

#include "llvm/ADT/StringSet.h"

namespace fencelint {

/// Looks at the files in scope, those that the units reach, and what any branch of those includes.
llvm::StringSet<> findRedefinedNames(const Project &project, llvm::ArrayRef<Unit> units);

} // namespace fencelint
