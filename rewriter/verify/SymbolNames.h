// Makes symbol names comparable between two builds.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace fencelint {

/// A symbol's or section's name without the parts that depend on the file's path, or on how much
/// code the compiler saw before it. A mangled name stays well formed.
std::string stableName(llvm::StringRef name);

/// Whether the compiler made the name up, as it does for a string literal.
bool isGeneratedName(llvm::StringRef name);

/// A stable name as the source spells it.
std::string readableName(llvm::StringRef name);

} // namespace fencelint
