// Temporary folders that do not outlive the run.

#pragma once

#include "rewriter/support/Interrupts.h"

#include "llvm/Support/Error.h"

#include <string>
#include <utility>

namespace fencelint {

/// A new temporary folder, removed with all it holds, on Ctrl-C too. Links in it are not followed.
class TemporaryFolder {
public:
  static llvm::Expected<TemporaryFolder> create();
  /// Removes the folders of this user's runs that were killed.
  static void removeAbandoned();

  TemporaryFolder(TemporaryFolder &&other) noexcept
      : root(std::exchange(other.root, {})), lock(std::exchange(other.lock, -1)) {}
  ~TemporaryFolder();

  const std::string &path() const { return root; }

private:
  TemporaryFolder(std::string root, int lock) : root(std::move(root)), lock(lock) {}

  InterruptDelay delay;
  std::string root;
  int lock; ///< Held for as long as the folder is in use.
};

} // namespace fencelint
