#include "rewriter/plan/Commit.h"

#include "rewriter/support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <unistd.h>

namespace fencelint {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeBeside(const FileChange &change, std::vector<std::string> &staged) {
  fs::file_status original;
  if (std::error_code failure = fs::status(change.path, original))
    return failure;
  if (std::error_code failure = fs::access(change.path, fs::AccessMode::Write))
    return failure;
  std::string name = (llvm::sys::path::parent_path(change.path) + "/.fencelint-XXXXXX").str();
  int descriptor = mkstemp(name.data());
  if (descriptor < 0)
    return llvm::errnoAsErrorCode();
  staged.push_back(name);

  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << *change.after;
  out.flush();
  // Only root may give a file away; anyone else's edit makes it theirs, as with any editor.
  std::ignore = fs::changeFileOwnership(descriptor, original.getUser(), original.getGroup());
  std::error_code failure = fs::setPermissions(descriptor, original.permissions());
  if (fsync(descriptor) != 0)
    failure = llvm::errnoAsErrorCode();
  out.close();
  failure = out.error() ? out.error() : failure;
  out.clear_error();
  return failure;
}

llvm::Error nothingWritten(const FileChange &change, const llvm::Twine &reason) {
  return llvm::createStringError(displayPath(change.path) + ": " + reason +
                                 "; nothing was written");
}

} // namespace

llvm::Error commitChanges(llvm::ArrayRef<FileChange> changes) {
  // Ctrl-C waits until the files are all old or all new.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &previous);
  std::vector<std::string> staged;
  llvm::scope_exit finish([&] {
    for (const std::string &name : staged)
      std::ignore = fs::remove(name);
    sigprocmask(SIG_SETMASK, &previous, nullptr);
  });

  for (const FileChange &change : changes)
    if (std::error_code failure = writeBeside(change, staged))
      return nothingWritten(change, failure.message());
  for (const FileChange &change : changes)
    if (llvm::expectedToOptional(readFile(change.path)) != change.before)
      return nothingWritten(change, "the file changed during the run");
  for (auto [change, name] : llvm::zip_equal(changes, staged))
    if (std::error_code failure = fs::rename(name, change.path))
      return llvm::createStringError(displayPath(change.path) + ": " + failure.message() +
                                     "; the files that sort before it were written");
  return llvm::Error::success();
}

} // namespace fencelint
