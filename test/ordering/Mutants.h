#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace fencelint::test {

struct Mutant {
  std::string name; ///< `FILE:LINE:CHANGE`, where CHANGE is remove, up, down or narrow.
  std::string text;
};

/// Every program that differs from `text` in one fence, barrier or scope. Works on lines: a fence
/// or barrier that has a line of its own is removed, or swapped with a one-line statement beside
/// it.
std::vector<Mutant> mutate(llvm::StringRef file, llvm::StringRef text);

} // namespace fencelint::test
