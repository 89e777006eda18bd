// Verifies one file or tree against another.

#pragma once

#include "rewriter/compdb/CommandSource.h"
#include "rewriter/verify/Verifier.h"

namespace fencelint {

/// Compares the machine code of two files, or of the CUDA files of two trees, for every
/// architecture of their commands. Each side sees its own headers. The paths are real paths, and
/// `commands` was loaded for `afterPath`.
llvm::Expected<std::vector<JobResult>> verifyPair(llvm::StringRef beforePath,
                                                  llvm::StringRef afterPath,
                                                  const CommandSource &commands,
                                                  const VerifyOptions &options);

} // namespace fencelint
