#pragma once

#include "rewriter/plan/EditPlan.h"
#include "rewriter/plan/Findings.h"

namespace fencelint {

/// "1 file", "2 files".
std::string counted(size_t count, llvm::StringRef noun);

/// Prints findings in order, at their places in the files as they are now: after `applied`, if that
/// is not null.
void printFindings(std::vector<Finding> findings, SourceFiles &files, const EditPlan *applied,
                   llvm::raw_ostream &out);

/// Each file's first error, with a hint.
void printFailures(llvm::ArrayRef<Failure> failures, llvm::raw_ostream &out);

/// What became of the names that are not rewritten, and of the translation units.
void printAccount(const Survey &survey, const Findings &findings, llvm::raw_ostream &out);

} // namespace fencelint
