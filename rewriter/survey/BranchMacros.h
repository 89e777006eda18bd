// Finds the macros that turn an inactive branch on.

#pragma once

#include "checks/source/SourceText.h"

namespace fencelint {

/// The `-D` and `-U` flags, sorted, that would make the conditionals around a byte choose it.
/// Only a project's own switches are set: none of the compiler's, and none that selects another
/// kind of GPU, where the same names would not be CUDA's.
std::vector<std::string> macrosToReach(const source::SourceText &text, unsigned offset);

} // namespace fencelint
