// Asks git about a work tree, and changes nothing in it.

#pragma once

#include "rewriter/support/Process.h"

#include <string>
#include <vector>

namespace fencelint {

/// Runs git on the repository that holds `folder`.
llvm::Expected<ProcessResult> runGit(const std::string &folder, std::vector<std::string> arguments);

/// Its output. Any exit status but 0 is an error.
llvm::Expected<std::string> git(const std::string &folder, std::vector<std::string> arguments);

/// The records of a command that takes `-z`.
llvm::Expected<std::vector<std::string>> gitList(const std::string &folder,
                                                 std::vector<std::string> arguments);

/// The nearest folder at or above an absolute path that has a `.git`; empty if there is none.
llvm::StringRef enclosingCheckout(llvm::StringRef path);

} // namespace fencelint
