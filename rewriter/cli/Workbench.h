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
class Workbench {
public:
  /// Whether `-isystem` headers count as the project's, as they must where they may have changed.
  enum class ThirdParty { Ignore, Follow };

  static llvm::Expected<Workbench> open(const Options &options, ThirdParty thirdParty);

  Project project() {
    return {commands, scope, files, runner, needsEveryIncluder, checkout ? &*checkout : nullptr};
  }

private:
  Workbench(CommandSource commands, Scope scope, RunnerOptions runnerOptions)
      : commands(std::move(commands)), scope(std::move(scope)), runner(std::move(runnerOptions)) {}

  CommandSource commands;
  Scope scope;
  SourceFiles files;
  PassRunner runner;
  bool needsEveryIncluder = false;
  std::optional<Scope> checkout;
};

} // namespace fencelint
