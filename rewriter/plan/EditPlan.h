// Turns findings' edits into the new text of each file.

#pragma once

#include "rewriter/survey/SourceFiles.h"
#include "rewriter/verify/Verifier.h"

namespace fencelint {

/// The edits of some findings, and the includes that they need. Sorted.
std::vector<Edit> editsWithIncludes(llvm::ArrayRef<Finding> findings, SourceFiles &files);

/// The fixes of all findings, and the includes that they need, as one change to each file.
class EditPlan {
public:
  static llvm::Expected<EditPlan> create(llvm::ArrayRef<Finding> findings, SourceFiles &files);

  /// Sorted by path.
  llvm::ArrayRef<FileChange> changes() const { return fileChanges; }

  /// Where a byte that no edit touches stands once the plan is applied.
  unsigned offsetAfter(const Position &position) const;

private:
  std::map<std::string, std::vector<Edit>> edits;
  std::vector<FileChange> fileChanges;
};

} // namespace fencelint
