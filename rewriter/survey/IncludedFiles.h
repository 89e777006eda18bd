// Follows `#include` lines by their text, in every branch.

#pragma once

#include "rewriter/survey/Unit.h"

namespace fencelint {

/// `roots`, and then all that they may include from beside the includer or from a folder of one of
/// `commands`, less the system's and the library's headers. Real paths.
std::vector<std::string> withIncludedFiles(const Project &project,
                                           llvm::ArrayRef<std::string> roots,
                                           llvm::ArrayRef<CompileCommand> commands);

} // namespace fencelint
