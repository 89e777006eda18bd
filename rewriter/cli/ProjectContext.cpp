#include "rewriter/cli/ProjectContext.h"

#include "checks/core/Printable.h"
#include "rewriter/compdb/OwnDeclarations.h"
#include "rewriter/config/TidyFiles.h"
#include "rewriter/support/Files.h"
#include "rewriter/support/Progress.h"
#include "rewriter/support/Roots.h"
#include "rewriter/support/TemporaryFolder.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

namespace fencelint {
namespace {

unsigned jobCount(const Options &options) {
  return llvm::hardware_concurrency(options.jobs).compute_thread_count();
}

std::string cacheFolder(const Options &options) {
  if (options.noCache)
    return "";
  if (!options.cacheFolder.empty())
    return absolutePath(options.cacheFolder);
  llvm::SmallString<128> home;
  return llvm::sys::path::cache_directory(home) ? absolutePath("fencelint", realPath(home)) : "";
}

/// Nothing if it has no other files than the paths, or a database lists the units.
std::optional<PathFilter> wholeCheckout(llvm::ArrayRef<std::string> paths, const Options &options,
                                        const CommandSource &commands) {
  std::string root = checkoutRoot(paths);
  if (!commands.listed().empty() || llvm::is_contained(paths, root) || root == "/")
    return std::nullopt;
  llvm::Expected<PathFilter> pathFilter =
      PathFilter::create(Ownership({root}), options.exclusions, commands);
  if (pathFilter)
    return std::move(*pathFilter);
  llvm::errs() << "fencelint: warning: files outside the paths that include them are not read: "
               << printable(llvm::toString(pathFilter.takeError())) << '\n';
  return std::nullopt;
}

/// One answer for the whole run, since the units that share a file must all have a say in it. A
/// check that only `.clang-tidy` turns off still runs, as the summary counts what that hides.
KernelAnalysis neededAnalysis(const Options &options, const PathFilter &pathFilter,
                              const std::optional<PathFilter> &checkout,
                              const CommandSource &commands) {
  if (options.dumpEvents)
    return KernelAnalysis::EventDump;
  KernelAnalysis tightening =
      options.wholeProgram ? KernelAnalysis::WholeProgram : KernelAnalysis::Tightening;
  if (options.tighten || options.whyKept || options.reportUnusedSuppressions)
    return tightening;
  TidyFiles tidyFiles({options.checks, options.strict});
  std::set<const Rules *> all = {&tidyFiles.unconfigured()};
  for (const std::string &file : llvm::concat<const std::string>(
           pathFilter.files(), checkout ? checkout->files() : llvm::ArrayRef<std::string>()))
    all.insert(&tidyFiles.rulesFor(file));
  for (const CompileCommand &command : commands.listed())
    all.insert(&tidyFiles.rulesFor(realPath(command.file)));
  KernelAnalysis needed = analysisFor([&](llvm::StringRef check) {
    return llvm::any_of(all, [&](const Rules *rules) { return rules->enabled.contains(check); });
  });
  return needed == KernelAnalysis::Tightening ? tightening : needed;
}

} // namespace

llvm::Expected<std::vector<std::string>> existingPaths(llvm::ArrayRef<std::string> operands) {
  std::vector<std::string> paths;
  for (const std::string &operand : operands) {
    if (std::error_code failure = llvm::sys::fs::access(operand, llvm::sys::fs::AccessMode::Exist))
      return llvm::createFileError(operand, failure);
    paths.push_back(realPath(operand));
  }
  if (paths.empty())
    paths.push_back(realPath("."));
  return paths;
}

llvm::Expected<CommandSource> loadCommands(const Options &options, std::vector<std::string> paths,
                                           const Ownership *ownership) {
  llvm::Expected<CommandSource> commands =
      CommandSource::load({std::move(paths), options.buildPath, options.cudaPath, options.flags,
                           options.hasFlagSeparator, ownership});
  if (!commands)
    return commands;
  if ((options.command == "verify" || options.verify) && usesOwnDeclarations(commands->toolchain()))
    return llvm::createStringError(
        "verifying needs nvcc, and no CUDA toolkit is in use; name one with --cuda-path");
  for (const std::string &warning : commands->warnings())
    llvm::errs() << "fencelint: warning: " << printable(warning) << '\n';
  return commands;
}

llvm::Expected<int> runComparison(
    const Options &options, llvm::raw_ostream &out,
    llvm::function_ref<llvm::Expected<std::vector<JobResult>>(const VerifyOptions &)> compare,
    decltype(&reportVerification) report) {
  TemporaryFolder::removeAbandoned();
  llvm::Expected<std::vector<JobResult>> results = [&] {
    Progress progress("comparing machine code");
    return compare({jobCount(options), [&](size_t done, size_t all) { progress.show(done, all); }});
  }();
  if (!results)
    return results.takeError();
  return report(*results, out);
}

llvm::Expected<ProjectContext> ProjectContext::open(const Options &options, ThirdParty thirdParty) {
  llvm::Expected<std::vector<std::string>> paths = existingPaths(options.operands);
  if (!paths)
    return paths.takeError();
  Ownership ownership(*paths);
  if (const std::string &problem = ownership.gitProblem(); !problem.empty()) {
    if (options.command == "migrate")
      return llvm::createStringError("cannot tell which files are the project's own, so name the "
                                     "files, or mend this: " +
                                     problem);
    llvm::errs() << "fencelint: warning: files that git ignores are included: "
                 << printable(problem) << '\n';
  }
  llvm::Expected<CommandSource> commands = loadCommands(options, *paths, &ownership);
  if (!commands)
    return commands.takeError();
  llvm::Expected<PathFilter> pathFilter =
      PathFilter::create(std::move(ownership), options.exclusions, *commands);
  if (!pathFilter)
    return pathFilter.takeError();
  std::optional<PathFilter> checkout =
      options.command == "migrate" ? wholeCheckout(*paths, options, *commands) : std::nullopt;
  RunnerOptions runner{jobCount(options), options.secondsLimit, cacheFolder(options),
                       thirdParty == ThirdParty::Follow ? toolchainFolders(commands->toolchain())
                                                        : pathFilter->systemFolders(),
                       neededAnalysis(options, *pathFilter, checkout, *commands)};
  ProjectContext context(std::move(*commands), std::move(*pathFilter), std::move(runner));
  context.needsEveryIncluder = options.command != "check";
  context.checkout = std::move(checkout);
  return context;
}

} // namespace fencelint
