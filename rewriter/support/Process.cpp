#include "rewriter/support/Process.h"

#include "rewriter/support/Interrupts.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"

#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace fencelint {
namespace {

using namespace std::chrono_literals;

std::vector<std::string> environmentWith(const EnvironmentChanges &changes) {
  std::vector<std::string> variables;
  for (char **variable = environ; *variable; ++variable)
    if (!changes.contains(llvm::StringRef(*variable).split('=').first.str()))
      variables.emplace_back(*variable);
  for (const auto &[name, value] : changes)
    if (value)
      variables.push_back(name + "=" + *value);
  return variables;
}

std::vector<char *> pointersTo(llvm::ArrayRef<std::string> words) {
  std::vector<char *> pointers;
  for (const std::string &word : words)
    pointers.push_back(const_cast<char *>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// Polls, because a signal wakes only one of the threads that are waiting for a program.
int awaitStatus(pid_t child) {
  int status = 0;
  for (auto pause = 100us; waitpid(child, &status, WNOHANG) == 0;
       pause = std::min(pause * 2, 10'000us)) {
    if (int interrupt = pendingInterrupt())
      kill(child, interrupt);
    std::this_thread::sleep_for(pause);
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

std::string contentsOf(int file) {
  auto bytes = llvm::MemoryBuffer::getOpenFile(file, "", /*FileSize=*/-1,
                                               /*RequiresNullTerminator=*/false);
  return bytes ? (*bytes)->getBuffer().str() : "";
}

} // namespace

// llvm::sys::ExecuteAndWait cannot set the child's folder, which compile commands depend on.
llvm::Expected<ProcessResult> runProgram(llvm::ArrayRef<std::string> arguments,
                                         const std::string &directory,
                                         const EnvironmentChanges &changes) {
  auto cannotRun = [&](int failure) {
    return llvm::createStringError("cannot run '" + arguments[0] +
                                   "': " + llvm::sys::StrError(failure));
  };
  if (pendingInterrupt())
    return cannotRun(EINTR);
  int out = memfd_create("out", MFD_CLOEXEC);
  int err = memfd_create("err", MFD_CLOEXEC);
  llvm::scope_exit closeOutputs([&] {
    close(out);
    close(err);
  });
  if (out < 0 || err < 0)
    return cannotRun(errno);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!directory.empty())
    posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());
  pid_t child = 0;
  int failure =
      posix_spawnp(&child, arguments[0].c_str(), &actions, nullptr, pointersTo(arguments).data(),
                   pointersTo(environmentWith(changes)).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0)
    return cannotRun(failure);
  int status = awaitStatus(child);
  return ProcessResult{status, contentsOf(out), contentsOf(err)};
}

} // namespace fencelint
