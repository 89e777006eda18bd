#pragma once

#include "checks/Finding.h"
#include "checks/text/SourceText.h"

namespace fencelint {

/// The one line that includes the library where every configuration reaches it before any code;
/// nothing if the file has it there already.
std::optional<Edit> includeLibrary(const SourceText &text);

} // namespace fencelint
