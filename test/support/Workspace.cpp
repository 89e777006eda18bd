#include "test/support/Workspace.h"

namespace fencelint::test {
namespace {

template <class T> T valueOrFail(llvm::Expected<T> value, T fallback) {
  if (value)
    return std::move(*value);
  ADD_FAILURE() << llvm::toString(value.takeError());
  return fallback;
}

} // namespace

std::string Workspace::path(llvm::StringRef name) const {
  return absolutePath(name, folder.path());
}

void Workspace::write(llvm::StringRef name, llvm::StringRef bytes) const {
  if (llvm::Error error = writeFile(path(name), bytes))
    ADD_FAILURE() << llvm::toString(std::move(error));
}

std::string Workspace::read(llvm::StringRef name) const {
  return valueOrFail(readFile(path(name)), {});
}

ProcessResult Workspace::run(const std::vector<std::string> &arguments) const {
  return valueOrFail(runProgram(arguments, folder.path()), {-1});
}

ProcessResult Workspace::fencelint(const std::vector<std::string> &arguments,
                                   const std::vector<std::string> &variables) const {
  std::vector<std::string> command = {"env", "XDG_CACHE_HOME=" + cache.path()};
  llvm::append_range(command, variables);
  command.emplace_back(FENCELINT_BINARY_DIR "/bin/fencelint");
  llvm::append_range(command, arguments);
  return run(command);
}

void Workspace::git(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(),
                   {"git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c",
                    "commit.gpgsign=false"});
  ProcessResult result = run(arguments);
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

} // namespace fencelint::test
