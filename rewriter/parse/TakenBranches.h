// Notes which branches of the user's conditionals a pass takes.

#pragma once

#include "checks/source/UserFiles.h"
#include "rewriter/parse/Pass.h"

#include <set>

namespace clang {
class Preprocessor;
} // namespace clang

namespace fencelint {

/// While the preprocessor runs, adds to `taken` the keyword of each directive whose branch it
/// reads. `files` and `taken` must outlive that.
void watchTakenBranches(clang::Preprocessor &preprocessor, source::UserFiles &files,
                        std::set<Position> &taken);

} // namespace fencelint
