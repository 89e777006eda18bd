// Parses configurations that the project does not build.

#pragma once

#include "rewriter/survey/Unit.h"

namespace fencelint {

/// Reaches calls that no built configuration does, by parsing for other architectures and with
/// the project's own switches flipped. A probe decides only such calls, and only if every unit
/// that includes their file parses in it. Adds their views to `sites`, and the probes to `units`.
void probeInactiveBranches(const Project &project, std::vector<Unit> &units, edit::Sites &sites);

} // namespace fencelint
