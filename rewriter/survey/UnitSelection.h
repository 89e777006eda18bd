#pragma once

#include "rewriter/survey/Unit.h"

namespace fencelint {

/// The scanned units that bear on the files in scope: the database's, then each CUDA file that
/// none of those includes, then each header with a legacy call that nothing has reached and
/// that is not another platform's.
std::vector<Unit> selectUnits(const Project &project);

/// The first two of those groups, whether in scope or not.
std::vector<Unit> selectBuiltUnits(const Project &project);

} // namespace fencelint
