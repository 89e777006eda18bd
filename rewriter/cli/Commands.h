// The subcommands, and their exit statuses.

#pragma once

#include "rewriter/cli/Options.h"

namespace fencelint {

/// The exit statuses. A higher one outranks a lower.
inline constexpr int nothingToReport = 0;
inline constexpr int findingsRemain = 1;
inline constexpr int couldNotFinish = 2;

llvm::Expected<int> check(const Options &options);
llvm::Expected<int> migrate(const Options &options);
llvm::Expected<int> verify(const Options &options);
llvm::Expected<int> explainCheck(const Options &options);
llvm::Expected<int> exportDatabase(const Options &options);
llvm::Expected<int> vendor(const Options &options);
llvm::Expected<int> litmus(const Options &options);

} // namespace fencelint
