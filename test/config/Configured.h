#pragma once

#include "test/support/Workspace.h"

#include <set>

namespace fencelint::test {

/// Each is "FILE:LINE CHECK", without the file's folder or the check's prefix.
using Reports = std::set<std::string>;

Reports reportsIn(llvm::StringRef output);

class Configured : public Workspace {
protected:
  /// Writes a file in which `@` stands for the word that suppresses, lest our own linter obey it.
  /// Returns the reports that its lines ask for with "=> CHECK".
  Reports given(const std::string &name, llvm::StringRef text,
                llvm::StringRef newline = "\n") const;

  Reports check(std::vector<std::string> options = {}) const;
  /// What an unmodified clang-tidy reports with the plugin, given no option but the files.
  Reports tidy(const std::vector<std::string> &mainFiles) const;

  void expectOfBoth(const std::vector<std::string> &mainFiles, const Reports &expected) const;
};

} // namespace fencelint::test
