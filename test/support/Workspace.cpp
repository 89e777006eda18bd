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

ProcessResult Workspace::fencelint(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"env", "XDG_CACHE_HOME=" + cache.path(),
                                       FENCELINT_BINARY_DIR "/bin/fencelint"});
  return run(arguments);
}

} // namespace fencelint::test
