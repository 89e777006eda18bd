#pragma once

#include "test/support/Workspace.h"

namespace fencelint::test {

/// A workspace whose programs see none of the user's git settings.
class Packaging : public Workspace {
protected:
  /// Fails the test unless the program exits with `status`, and returns all that it printed.
  /// `arguments` may begin with NAME=VALUE words.
  std::string expect(int status, std::vector<std::string> arguments,
                     llvm::StringRef folder = "") const;

  /// Commits the source tree as it is on disk to a new repository, and returns its URL.
  std::string publishSources() const;

  bool exists(llvm::StringRef name) const;
};

} // namespace fencelint::test
