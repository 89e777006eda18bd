#include "rewriter/plan/Commit.h"

#include "rewriter/plan/Staging.h"
#include "rewriter/support/Files.h"
#include "rewriter/support/Interrupts.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

namespace fencelint {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error nothingWritten(const FileChange &change, const llvm::Twine &reason) {
  return llvm::createStringError(displayPath(change.path) + ": " + reason +
                                 "; nothing was written");
}

} // namespace

llvm::Error commitChanges(llvm::ArrayRef<FileChange> changes) {
  // Ctrl-C waits until the files are all old or all new.
  InterruptDelay delay;
  std::vector<std::string> staged;
  llvm::scope_exit finish([&] {
    for (const std::string &name : staged)
      std::ignore = fs::remove(name);
  });
  for (const FileChange &change : changes) {
    if (llvm::StringRef why = whyIrreplaceable(change.path); !why.empty())
      return nothingWritten(change, "the file " + why);
    if (std::error_code failure = stageBeside(change.path, *change.after, staged.emplace_back()))
      return nothingWritten(change, failure.message());
    if (pendingInterrupt())
      return nothingWritten(change, "interrupted");
  }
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
