// Reads a compiler's errors and its list of the files that it read.

#pragma once

#include "rewriter/support/Process.h"

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace fencelint {

/// The prerequisites in a dependency file that GCC or Clang wrote.
std::vector<std::string> parseDependencies(llvm::StringRef text);

/// The absolute paths that diagnostics give as their place, or as the way to it.
std::vector<std::string> filesInDiagnostics(llvm::StringRef text);

/// The one line that best says why a compiler failed.
std::string firstError(const ProcessResult &result);

} // namespace fencelint
