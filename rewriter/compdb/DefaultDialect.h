// The C++ standard of a command that names none. nvcc takes its host compiler's.

#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>

namespace fencelint {

/// A compiler's default standard, such as "gnu++14"; nothing if it cannot be asked. `compiler` is
/// a name on PATH, a program, or a folder that holds gcc.
///
/// The name comes from a database, which may come with the code under review. So a program is run
/// only if PATH leads to it, or it is named like a compiler and lies in no git checkout and in none
/// of `projectFolders`.
std::optional<std::string> defaultStandardOf(const std::string &compiler,
                                             llvm::ArrayRef<std::string> projectFolders);

} // namespace fencelint
