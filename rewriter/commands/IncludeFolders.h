#pragma once

#include "rewriter/commands/Toolchain.h"

#include "llvm/ADT/ArrayRef.h"

namespace fencelint {

/// Guesses a project's include path from its text: for each `#include` that is not beside its
/// includer, the one folder under `paths`, or `include` folder above them, that holds it.
/// Returns compiler flags.
std::vector<std::string> guessIncludeFlags(llvm::ArrayRef<std::string> paths,
                                           const Toolchain &toolchain);

} // namespace fencelint
