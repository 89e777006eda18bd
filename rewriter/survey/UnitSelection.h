// Chooses the translation units to parse.

#pragma once

#include "rewriter/survey/Unit.h"

namespace fencelint {

/// The database's commands, less those that cannot bear on the files in scope.
std::vector<CompileCommand> relevantCommands(const Project &project);

/// The scanned CUDA units, whether in scope or not: the database's, then each `.cu` file in scope
/// that none of those includes.
std::vector<Unit> selectBuiltUnits(const Project &project);

/// Those of them that reach a file in scope; each file with device code that they do not reach,
/// unless it is another platform's; and the host units that share a legacy call.
std::vector<Unit> selectUnits(const Project &project);

} // namespace fencelint
