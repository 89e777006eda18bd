// Guesses include folders where the user names none.

#pragma once

#include "rewriter/compdb/Toolchain.h"
#include "rewriter/support/Ownership.h"

#include "llvm/ADT/ArrayRef.h"

namespace fencelint {

/// Guesses a project's include path from its text: for each `#include` that is not beside its
/// includer, the one folder under `paths`, or `include` folder above them, that holds it.
/// The project's own folders come before others', such as a nested worktree's. Returns compiler
/// flags.
std::vector<std::string> guessIncludeFlags(llvm::ArrayRef<std::string> paths,
                                           const Ownership *ownership, const Toolchain &toolchain);

} // namespace fencelint
