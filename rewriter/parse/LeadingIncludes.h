// Finds the includes at the top of a file.

#pragma once

#include "checks/source/SourceText.h"
#include "rewriter/parse/Overlay.h"

#include <cstdint>

namespace fencelint {

/// The `#include` lines with which a file starts. Files that start alike share that work.
struct LeadingIncludes {
  struct Line {
    std::string directive; ///< Means the same from any folder.
    unsigned end;          ///< Where the rest of the file starts.
  };

  std::vector<Line> lines;
  uint64_t fileHash = 0;

  /// Empty if the file cannot be read.
  static LeadingIncludes of(const std::string &path, const Overlay &overlay);
};

} // namespace fencelint
