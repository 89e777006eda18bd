// Who includes what among some files, going by the text alone: every branch counts, and a
// name may mean any file that ends in it. A scan tests each guess.

#pragma once

#include "rewriter/survey/SourceFiles.h"

#include "llvm/ADT/StringMap.h"

namespace fencelint {

class IncludeGraph {
public:
  using Files = std::vector<llvm::StringRef>;

  /// `files` must outlive the graph.
  IncludeGraph(llvm::ArrayRef<std::string> files, SourceFiles &texts);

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
