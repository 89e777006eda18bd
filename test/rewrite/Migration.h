#pragma once

#include "test/support/Workspace.h"

#include <map>

namespace fencelint::test {

using Words = std::vector<std::string>;

/// Migrates files that are written as a listing of both versions: a line that starts with `-` is
/// there only before, and one with `+` only after. A line that ends in `// left: REASON` must get
/// a warning that holds REASON, and no other line may get one.
class Migration : public Workspace {
protected:
  /// Writes the version before. A line break at the start of `listing` is dropped.
  void given(const std::string &name, llvm::StringRef listing);

  /// Runs `migrate` and checks the texts, the warnings and the exit status; then that a second
  /// run changes nothing. Returns what the first printed.
  std::string expectMigration(Words arguments = {}) const;
  /// The same, and nvcc must build both versions to identical machine code.
  void expectVerifiedMigration(Words arguments = {}) const;

  void expectTextsAfter() const;

private:
  void expectWarnings(llvm::StringRef output) const;

  std::map<std::string, std::string> textsAfter;
  std::map<std::string, std::string> reasonsByLine;
};

} // namespace fencelint::test
