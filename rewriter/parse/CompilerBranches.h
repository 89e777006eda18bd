// Finds the branches that Clang skips because it is Clang, and that nvcc may therefore compile.

#pragma once

#include "checks/source/UserFiles.h"
#include "rewriter/parse/Pass.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace fencelint {

/// While the preprocessor runs, adds to `skipped` each skipped branch of the user's files whose
/// `#if` tests a macro that nvcc defines otherwise. `files` and `skipped` must outlive that.
void watchCompilerBranches(clang::Preprocessor &preprocessor, source::UserFiles &files,
                           std::vector<SkippedBranch> &skipped);

} // namespace fencelint
