// Prints a change as a patch.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace fencelint {

/// A patch that `git apply` and `patch -p1` accept in the folder that `path` is relative to.
/// Empty if the texts are equal.
std::string unifiedDiff(llvm::StringRef path, llvm::StringRef before, llvm::StringRef after);

} // namespace fencelint
