// The C and C++ files that share headers with CUDA code. An edit there has to suit them too.

#pragma once

#include "rewriter/survey/Unit.h"

namespace fencelint {

/// The scanned host units that reach any of `headers`: the database's, and a bystander for each
/// C or C++ file in scope that the database lacks.
std::vector<Unit> hostUnitsReaching(const Project &project, const std::set<std::string> &headers);

} // namespace fencelint
