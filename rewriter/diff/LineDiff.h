// Finds the lines that differ between two texts.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace fencelint {

/// Lines `[beforeBegin, beforeEnd)` became lines `[afterBegin, afterEnd)`, counted from 0.
struct LineChange {
  size_t beforeBegin = 0;
  size_t beforeEnd = 0;
  size_t afterBegin = 0;
  size_t afterEnd = 0;
};

/// The lines of a text, each with its line feed if it has one.
std::vector<llvm::StringRef> splitLines(llvm::StringRef text);

/// The changes in order, with at least one equal line between neighbours. They are not always the
/// fewest possible: rare lines are matched first, as in patience diff, in near-linear time.
std::vector<LineChange> diffLines(llvm::ArrayRef<llvm::StringRef> before,
                                  llvm::ArrayRef<llvm::StringRef> after);

} // namespace fencelint
