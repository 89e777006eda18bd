// Finds an includer for a header that cannot be read by itself.

#pragma once

#include "rewriter/survey/Unit.h"

namespace fencelint {

/// Replaces each lone header that does not parse, or whose device code is all inactive, by a file
/// in scope that includes it and does better, such as its library's umbrella header.
void borrowIncluders(const Project &project, std::vector<Unit> &units);

} // namespace fencelint
