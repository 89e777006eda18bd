// NOLINT comments.

#pragma once

#include "checks/core/Finding.h"
#include "checks/source/SourceText.h"

#include <memory>

namespace fencelint::source {

/// The name under which clang-tidy reports a block that lacks its beginning or its end.
inline constexpr llvm::StringLiteral unmatchedBlockCheck = "clang-tidy-nolint";

/// Answers, by clang-tidy's own rules, whether a NOLINT comment in a file covers a finding.
class Suppressions {
public:
  explicit Suppressions(const SourceText &text);
  ~Suppressions();

  bool covers(llvm::StringRef check, unsigned offset);
  /// As in clang-tidy, these come to light when `covers` first has to look for a block.
  std::vector<Finding> unmatchedBlocks() const;

private:
  struct State;
  std::unique_ptr<State> state;
};

/// A comment that names the checks it suppresses.
struct Suppression {
  std::vector<llvm::StringRef> globs; ///< Pieces of the file's bytes.
  unsigned begin = 0;                 ///< `[begin, end)` is the text that it covers.
  unsigned end = 0;

  bool covers(unsigned offset) const { return begin <= offset && offset < end; }
};

/// A block counts once, at its beginning, and only if it ends.
std::vector<Suppression> listSuppressions(const SourceText &text);

/// Where the token around `offset` starts. A comment cannot stand inside a string, so one that
/// covers the start covers it all.
unsigned anchor(const SourceText &text, unsigned offset);

} // namespace fencelint::source
