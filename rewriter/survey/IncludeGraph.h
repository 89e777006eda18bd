// Who includes what among the files in scope, going by the text alone: every branch counts, and a
// name may mean any file that ends in it. A scan tests each guess.

#pragma once

#include "rewriter/survey/Unit.h"

namespace fencelint {

class IncludeGraph {
public:
  using Files = std::vector<llvm::StringRef>;

  explicit IncludeGraph(const Project &project);

  /// The files that include one of `files`, then those that include one of them, and so on.
  std::vector<Files> includersByDistance(Files files) const;

private:
  struct Include {
    llvm::StringRef includer;
    llvm::StringRef name;

    bool mayMean(llvm::StringRef file) const;
  };

  llvm::StringMap<std::vector<Include>> byFileName;
};

} // namespace fencelint
