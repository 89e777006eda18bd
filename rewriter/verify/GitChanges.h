// The changes to a work tree since a revision.

#pragma once

#include "rewriter/verify/Verifier.h"

namespace fencelint {

/// How the git work tree that holds `folder` differs from a revision, sorted by path: all of the
/// tree, with its submodules and untracked files, but not its ignored files. Old texts are as a
/// checkout would write them.
llvm::Expected<std::vector<FileChange>> changesSince(llvm::StringRef revision,
                                                     llvm::StringRef folder);

} // namespace fencelint
