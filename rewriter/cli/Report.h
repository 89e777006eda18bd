#pragma once

#include "rewriter/plan/Findings.h"

namespace fencelint {

/// "1 file", "2 files".
std::string counted(size_t count, llvm::StringRef noun);

/// `offset` is the finding's place in `text`, which may be the file after a rewrite.
void printFinding(const Finding &finding, const SourceText &text, unsigned offset,
                  llvm::raw_ostream &out);

/// Each file's first error, with a hint.
void printFailures(llvm::ArrayRef<Failure> failures, llvm::raw_ostream &out);

/// What became of the names that are not rewritten, and of the translation units.
void printAccount(const Survey &survey, const Findings &findings, llvm::raw_ostream &out);

} // namespace fencelint
