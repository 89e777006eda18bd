// Closes up a kernel launch whose brackets have spaces in them.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace fencelint {

/// A file's text as Clang is given it. Editors turn a launch into `kernel << <1, 1 >> > ()`, which
/// only nvcc accepts. Moving each space past its bracket keeps the size and every other offset.
std::string joinLaunchBrackets(llvm::StringRef bytes);

} // namespace fencelint
