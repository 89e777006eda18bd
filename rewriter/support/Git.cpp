#include "rewriter/support/Git.h"

#include "rewriter/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fencelint {

llvm::Expected<ProcessResult> runGit(const std::string &folder,
                                     std::vector<std::string> arguments) {
  // A repository's own settings may name a monitor, which git would run.
  arguments.insert(arguments.begin(),
                   {"git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", folder});
  // Git sets these for its hooks, and they would not follow us into another folder.
  return runProgram(arguments, "",
                    {{"GIT_DIR", {}}, {"GIT_WORK_TREE", {}}, {"GIT_INDEX_FILE", {}}});
}

llvm::Expected<std::string> git(const std::string &folder, std::vector<std::string> arguments) {
  llvm::Expected<ProcessResult> result = runGit(folder, std::move(arguments));
  if (!result)
    return result.takeError();
  if (result->status == 0)
    return std::move(result->out);
  llvm::StringRef reason = llvm::StringRef(result->err).split('\n').first;
  reason.consume_front("fatal: ");
  return llvm::createStringError("git, in '" + displayPath(folder) + "': " + reason);
}

llvm::Expected<std::vector<std::string>> gitList(const std::string &folder,
                                                 std::vector<std::string> arguments) {
  arguments.insert(arguments.begin() + 1, "-z");
  llvm::Expected<std::string> output = git(folder, std::move(arguments));
  if (!output)
    return output.takeError();
  llvm::SmallVector<llvm::StringRef> records;
  llvm::StringRef(*output).split(records, '\0', -1, /*KeepEmpty=*/false);
  return std::vector<std::string>(records.begin(), records.end());
}

llvm::StringRef enclosingCheckout(llvm::StringRef path) {
  while (!path.empty() && !llvm::sys::fs::exists(path + "/.git"))
    path = llvm::sys::path::parent_path(path);
  return path;
}

} // namespace fencelint
