#include "rewriter/support/Process.h"

#include "rewriter/support/Files.h"

#include "llvm/Support/Errno.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace fencelint {

// llvm::sys::ExecuteAndWait cannot set the child's folder, which compile commands depend on.
llvm::Expected<ProcessResult> runProgram(llvm::ArrayRef<std::string> arguments,
                                         const std::string &directory) {
  llvm::Expected<TemporaryFolder> scratch = TemporaryFolder::create();
  if (!scratch)
    return scratch.takeError();
  std::string outPath = scratch->path() + "/out";
  std::string errPath = scratch->path() + "/err";

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, outPath.c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errPath.c_str(), O_WRONLY | O_CREAT,
                                   0600);
  if (!directory.empty())
    posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());

  std::vector<char *> argv;
  for (const std::string &argument : arguments)
    argv.push_back(const_cast<char *>(argument.c_str()));
  argv.push_back(nullptr);

  pid_t child = 0;
  int failure = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0)
    return llvm::createStringError("cannot run '" + arguments[0] +
                                   "': " + llvm::sys::StrError(failure));

  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  ProcessResult result{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
  if (llvm::Error error = readFile(outPath).moveInto(result.out))
    return error;
  if (llvm::Error error = readFile(errPath).moveInto(result.err))
    return error;
  return result;
}

} // namespace fencelint
