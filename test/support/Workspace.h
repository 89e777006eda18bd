#pragma once

#include "rewriter/support/Files.h"
#include "rewriter/support/Process.h"
#include "rewriter/support/TemporaryFolder.h"

#include <gmock/gmock.h>

#include <vector>

namespace fencelint::test {

/// A temporary folder in which a test writes files and runs programs. Names are relative to it.
class Workspace : public testing::Test {
protected:
  std::string path(llvm::StringRef name = "") const;
  void write(llvm::StringRef name, llvm::StringRef bytes) const;
  std::string read(llvm::StringRef name) const;
  ProcessResult run(const std::vector<std::string> &arguments) const;

  /// Runs the built command, with a cache of this workspace's own. A variable is `NAME=VALUE`.
  ProcessResult fencelint(const std::vector<std::string> &arguments,
                          const std::vector<std::string> &variables = {}) const;

  /// Runs git, which must succeed.
  void git(std::vector<std::string> arguments) const;

private:
  TemporaryFolder folder = llvm::cantFail(TemporaryFolder::create());
  TemporaryFolder cache = llvm::cantFail(TemporaryFolder::create());
};

} // namespace fencelint::test
