// Writes a set of changes, all or none.

#pragma once

#include "rewriter/verify/Verifier.h"

namespace fencelint {

/// Writes the new texts beside their files, and only when all are on disk, and every file still
/// holds its old text, renames them into place. Modes, owners, extended attributes and symbolic
/// links are kept.
llvm::Error commitChanges(llvm::ArrayRef<FileChange> changes);

} // namespace fencelint
