// Prints findings, errors and summaries as text.

#pragma once

#include "rewriter/plan/Findings.h"

namespace fencelint {

/// "1 file", "2 files".
std::string counted(size_t count, llvm::StringRef noun);

void sortForReport(std::vector<Finding> &findings);

/// One line for each finding and note; on a terminal, or if `colour` is "always", with carets.
void printFindings(std::vector<Finding> findings, SourceFiles &files, llvm::StringRef colour,
                   llvm::raw_ostream &out);

/// `file:line:column: remark: message`, and the notes.
void printRemarks(llvm::ArrayRef<Finding> remarks, SourceFiles &files, llvm::raw_ostream &out);

/// How many findings each check has, most first.
void printStatistics(llvm::ArrayRef<Finding> findings, llvm::raw_ostream &out);

/// Each file's first errors, with a hint.
void printFailures(llvm::ArrayRef<Failure> failures, const Toolchain &toolchain,
                   llvm::raw_ostream &out);

/// Fails if the user gave a folder and there was nothing to look at. Plain C++ files may be named
/// alone, as a commit hook does.
llvm::Error requireSomethingExamined(const Survey &survey, const Project &project);

/// What became of the names that are not rewritten, and of the translation units.
void printAccount(const Survey &survey, const Findings &findings, llvm::raw_ostream &out);

} // namespace fencelint
