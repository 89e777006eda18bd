// Which builds a change has to be verified in.

#pragma once

#include "rewriter/survey/Unit.h"
#include "rewriter/verify/Verifier.h"

namespace fencelint {

/// A job for each architecture and probe of each CUDA unit that reaches a changed file.
std::vector<BuildJob> jobsAffectedBy(llvm::ArrayRef<FileChange> changes,
                                     llvm::ArrayRef<Unit> units);

} // namespace fencelint
