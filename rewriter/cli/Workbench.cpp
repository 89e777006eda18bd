#include "rewriter/cli/Workbench.h"

#include "rewriter/commands/OwnDeclarations.h"
#include "rewriter/support/Files.h"
#include "rewriter/support/Progress.h"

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

llvm::Expected<CommandSource> loadCommands(const Options &options, std::vector<std::string> paths) {
  llvm::Expected<CommandSource> commands =
      CommandSource::load({std::move(paths), options.buildPath, options.cudaPath, options.flags,
                           options.hasFlagSeparator});
  if (!commands)
    return commands;
  if ((options.command == "verify" || options.verify) && usesOwnDeclarations(commands->toolchain()))
    return llvm::createStringError(
        "verifying needs nvcc, and no CUDA toolkit is in use; name one with --cuda-path");
  for (const std::string &warning : commands->warnings())
    llvm::errs() << "fencelint: warning: " << warning << '\n';
  return commands;
}

llvm::Expected<int> runComparison(
    const Options &options, llvm::raw_ostream &out,
    llvm::function_ref<llvm::Expected<std::vector<JobResult>>(const VerifyOptions &)> compare) {
  llvm::Expected<std::vector<JobResult>> results = [&] {
    Progress progress("comparing machine code");
    return compare({jobCount(options), [&](size_t done, size_t all) { progress.show(done, all); }});
  }();
  if (!results)
    return results.takeError();
  return reportVerification(*results, out);
}

llvm::Expected<Workbench> Workbench::open(const Options &options, ThirdParty thirdParty) {
  llvm::Expected<std::vector<std::string>> paths = existingPaths(options.operands);
  if (!paths)
    return paths.takeError();
  llvm::Expected<CommandSource> commands = loadCommands(options, *paths);
  if (!commands)
    return commands.takeError();
  llvm::Expected<Scope> scope = Scope::create(*paths, options.exclusions, *commands);
  if (!scope)
    return scope.takeError();
  RunnerOptions runner{jobCount(options), options.secondsLimit, cacheFolder(options),
                       thirdParty == ThirdParty::Follow ? toolchainFolders(commands->toolchain())
                                                        : scope->systemFolders()};
  return Workbench(std::move(*commands), std::move(*scope), std::move(runner));
}

} // namespace fencelint
