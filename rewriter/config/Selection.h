// Which checks are on, by default and after a list of globs.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <set>
#include <string>

namespace fencelint {

using CheckSet = std::set<llvm::StringRef>;

/// What the command line asks for. It applies on top of `.clang-tidy`.
struct Selection {
  std::string checks; ///< Globs, as in clang-tidy's `--checks`.
  bool strict = false;
  bool unusedSuppressions = false;
  CheckSet addedDefaults; ///< Checks that are off by default, but not in this run.

  CheckSet defaults() const;
  /// `enabled` after a list of globs. A check that is not among the defaults is turned on only by a
  /// glob that mentions fencelint, so that `*` does not ask for it by accident. Nor does `-*` hide
  /// that a kernel was not analysed: only that check's own name turns it off.
  CheckSet apply(llvm::StringRef globs, CheckSet enabled) const;

  /// What runs once all globs are applied. A kernel that was not analysed matters only to the
  /// checks that would have examined it.
  static CheckSet effective(CheckSet enabled);
};

inline bool mentionsFencelint(llvm::StringRef text) { return text.contains("fencelint"); }

/// The checks of ours that a list of globs selects, from none.
CheckSet checksMatching(llvm::StringRef globs);

/// Whether `checkGlobs` can leave any check on.
bool enablesAnyCheck(llvm::StringRef checkGlobs);

} // namespace fencelint
