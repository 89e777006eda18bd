// Sets up the paths, commands and workers that a subcommand runs with.

#pragma once

#include "rewriter/cli/Options.h"
#include "rewriter/survey/Unit.h"
#include "rewriter/verify/Verifier.h"

namespace fencelint {

/// The real paths of the operands, or of the current folder if there are none.
llvm::Expected<std::vector<std::string>> existingPaths(llvm::ArrayRef<std::string> operands);

llvm::Expected<CommandSource> loadCommands(const Options &options, std::vector<std::string> paths,
                                           const Ownership *ownership = nullptr);

/// Runs a comparison with a progress line, reports it, and returns the exit status.
llvm::Expected<int> runComparison(
    const Options &options, llvm::raw_ostream &out,
    llvm::function_ref<llvm::Expected<std::vector<JobResult>>(const VerifyOptions &)> compare,
    decltype(&reportVerification) report = reportVerification);

/// Owns what a `Project` refers to, set up as the options ask.
class ProjectContext {
public:
  /// Whether `-isystem` headers count as the project's, as they must where they may have changed.
  enum class ThirdParty { Ignore, Follow };

  static llvm::Expected<ProjectContext> open(const Options &options, ThirdParty thirdParty);

  Project project() {
    return {commands, pathFilter,         files,
            runner,   needsEveryIncluder, checkout ? &*checkout : nullptr};
  }

private:
  ProjectContext(CommandSource commands, PathFilter pathFilter, RunnerOptions runnerOptions)
      : commands(std::move(commands)), pathFilter(std::move(pathFilter)),
        runner(std::move(runnerOptions)) {}

  CommandSource commands;
  PathFilter pathFilter;
  SourceFiles files;
  PassRunner runner;
  bool needsEveryIncluder = false;
  std::optional<PathFilter> checkout;
};

} // namespace fencelint
