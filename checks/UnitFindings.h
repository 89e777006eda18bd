#pragma once

#include "checks/legacy/TokenFacts.h"

#include <set>

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint {

/// The analysis of one translation unit under clang-tidy, which all our checks share.
class UnitFindings {
public:
  /// The first check to ask starts the analysis.
  static std::shared_ptr<UnitFindings> of(clang::Preprocessor &preprocessor);
  explicit UnitFindings(clang::Preprocessor &preprocessor);

  /// One check's findings. clang-tidy would apply an insertion once for each warning that has it,
  /// so only the first that no NOLINT covers carries a file's `#include`.
  std::vector<Finding> report(llvm::StringRef check, clang::ASTContext &ast);

  /// The edits of a finding's repair, with the include if no earlier fix has it.
  std::vector<Edit> repairEdits(const Finding &finding);

  clang::SourceLocation location(const Position &position) const;

private:
  std::vector<Finding> reportLegacy(llvm::StringRef check);
  void addIncludes(Finding &fix);

  clang::Preprocessor &preprocessor;
  UserFiles files;
  TokenFacts facts;
  std::optional<Sites> sites;
  std::optional<std::vector<Finding>> faults;
  std::set<std::string> filesWithInclude;
};

} // namespace fencelint
