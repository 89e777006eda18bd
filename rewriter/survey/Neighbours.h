// With no database, the units outside the user's paths that include a file inside them. They may
// instantiate its templates or expand its macros, so an edit has to suit them too.

#pragma once

#include "rewriter/survey/Unit.h"

namespace fencelint {

/// The scans of the neighbours that `isWanted` accepts and that reach one of `files`. They are
/// bystanders, since their commands are guesses.
std::vector<Unit> neighboursReaching(const Project &project, const std::set<std::string> &files,
                                     llvm::function_ref<bool(llvm::StringRef)> isWanted);

} // namespace fencelint
