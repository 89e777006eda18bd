// Redirects the paths in compiler flags.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace fencelint {

/// A command's build flags, with each include folder and forced include replaced by `map` of it.
std::vector<std::string> mapIncludePaths(llvm::ArrayRef<std::string> flags,
                                         llvm::function_ref<std::string(llvm::StringRef)> map);

} // namespace fencelint
