// nvcc pastes its arguments into commands for a shell: paths and macros between double quotes, and
// other values bare. So some text cannot be given to it at all.

#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>

namespace fencelint {

/// The first of nvcc's arguments of which that shell could run or expand a part. Values of
/// `-Xcompiler` must come from `escapeForHostCompiler`.
std::optional<std::string> findShellHazard(llvm::ArrayRef<std::string> arguments);

} // namespace fencelint
