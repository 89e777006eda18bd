#include "rewriter/support/TemporaryFolder.h"

#include "rewriter/support/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <unistd.h>

namespace fencelint {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral prefix = "fencelint-scratch";

int openFolder(const std::string &path) {
  return open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/// A compiler that was just interrupted may still be adding and removing its own files.
void removeTree(const std::string &path) {
  constexpr int attempts = 10;
  std::error_code ignored;
  for (int attempt = 0; attempt < attempts && fs::exists(path); ++attempt)
    std::filesystem::remove_all(path, ignored);
}

} // namespace

llvm::Expected<TemporaryFolder> TemporaryFolder::create() {
  InterruptDelay untilOwned;
  for (;;) {
    llvm::SmallString<128> path;
    if (std::error_code failure = fs::createUniqueDirectory(prefix, path))
      return llvm::createStringError("cannot create a temporary folder: " + failure.message());
    TemporaryFolder folder(realPath(path), openFolder(path.str().str()));
    flock(folder.lock, LOCK_EX);
    // Until it was locked, another run could take it for abandoned.
    if (fs::exists(path))
      return folder;
  }
}

void TemporaryFolder::removeAbandoned() {
  llvm::SmallString<128> parent;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  std::error_code failure;
  for (fs::directory_iterator entry(parent, failure, /*follow_symlinks=*/false), end;
       !failure && entry != end; entry.increment(failure)) {
    if (!llvm::sys::path::filename(entry->path()).starts_with((prefix + "-").str()))
      continue;
    int folder = openFolder(entry->path());
    if (fs::file_status status; !fs::status(folder, status) && status.getUser() == geteuid() &&
                                flock(folder, LOCK_EX | LOCK_NB) == 0)
      removeTree(entry->path());
    close(folder);
  }
}

TemporaryFolder::~TemporaryFolder() {
  if (root.empty())
    return;
  removeTree(root);
  close(lock);
}

} // namespace fencelint
