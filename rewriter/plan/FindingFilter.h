// Applies each unit's `.clang-tidy` to the findings that the unit sees.

#pragma once

#include "rewriter/config/TidyFiles.h"
#include "rewriter/survey/Survey.h"

namespace fencelint {

/// Whose rules decide on a finding. As in clang-tidy, a unit's main file rules all that the unit
/// includes, and a finding is reported if any unit that sees it would report it.
class FindingFilter {
public:
  FindingFilter(const Survey &survey, const PathFilter &pathFilter, TidyFiles &tidyFiles);

  /// Null if the finding is reported; otherwise, rules that hide it.
  const Rules *hiddenBy(const Finding &finding);

  /// Whether any unit that has the fault also reports its check's formal races.
  bool isStrictAbout(const Finding &fault) const;

private:
  struct Judge {
    const Rules *rules;
    llvm::StringRef mainFile; ///< Exempt from the header filters.

    bool reports(const Finding &finding) const;
  };

  const PathFilter &pathFilter;
  TidyFiles &tidyFiles;
  std::map<llvm::StringRef, std::vector<Judge>> byFile;
  /// Units may differ on a fault: in its notes, in whether it is formal, or by not having it.
  std::map<std::pair<Position, std::string>, std::vector<std::pair<Judge, const Finding *>>> views;
};

} // namespace fencelint
