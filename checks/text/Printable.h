#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace fencelint {

/// Valid UTF-8, as JSON needs.
std::string unicode(llvm::StringRef bytes);

/// With control characters spelled out, so that it stays on its line and cannot steer a terminal.
std::string printable(llvm::StringRef text);

} // namespace fencelint
