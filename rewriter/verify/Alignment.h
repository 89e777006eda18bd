// Pads two versions of a source so that their common lines have the same numbers.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace fencelint {

/// Whether the name is one that source text has, as opposed to data that a program may embed.
bool hasSourceName(llvm::StringRef path);

/// Adds blank lines to two versions of a source text, where they cannot change its meaning, until
/// the lines that correspond have the same numbers. `__LINE__` then has the same value in both.
void alignLines(std::string &before, std::string &after);

} // namespace fencelint
