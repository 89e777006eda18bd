// Parses the edited text before anything is written, and takes back each fix that breaks it.

#pragma once

#include "rewriter/plan/FixSelection.h"

namespace fencelint {

/// Takes its fix from each finding that would edit a file that cannot be replaced, or add an error
/// to any pass of any unit that includes the text. The finding then says why.
llvm::Error dropUnsafeFixes(Findings &findings, Grades grades, const Survey &survey,
                            const Project &project);

} // namespace fencelint
