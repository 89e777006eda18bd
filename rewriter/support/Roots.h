// The folder that stands for a project, given the real paths that the user named.

#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace fencelint {

// Each of these takes real paths, and gives a folder that holds them all.
std::string innermostFolder(llvm::ArrayRef<std::string> paths);
/// The current folder, or else the innermost.
std::string commonRoot(llvm::ArrayRef<std::string> paths);
/// The top of their git work tree, or else the common root.
std::string checkoutRoot(llvm::ArrayRef<std::string> paths);

} // namespace fencelint
