// Makes users' text safe to print.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace fencelint::inline core {

/// Valid UTF-8, as JSON needs.
std::string unicode(llvm::StringRef bytes);

/// With control characters spelled out, so that it stays on its line and cannot steer a terminal.
/// So is the `##[` that GitHub Actions takes for a command anywhere in a line.
std::string printable(llvm::StringRef text);

} // namespace fencelint::inline core
