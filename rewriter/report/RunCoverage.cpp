#include "rewriter/report/RunCoverage.h"

#include "checks/CheckNames.h"
#include "checks/text/Suppressions.h"
#include "rewriter/plan/UnusedSuppressions.h"
#include "rewriter/support/Files.h"

namespace fencelint {

RunCoverage::RunCoverage(const Survey &survey, const Scope &scope, const Selection &selection,
                         bool hasExclusions)
    : scope(scope), tidyFiles(selection), reportsUnusedSuppressions(selection.unusedSuppressions),
      hasExclusions(hasExclusions), doubtful(filesInDoubt(survey)) {
  for (const Unit &unit : survey.units)
    if (!unit.isLoneHeader)
      mainFiles.insert(unit.file);
}

bool RunCoverage::operator()(const Identity &entry, const std::string &root) {
  std::string file = realPath(absolutePath(entry.file, root));
  if (!scope.contains(file) || doubtful.contains(file))
    return false;
  if (entry.check == unmatchedBlockCheck)
    return true;
  if (entry.check == unusedSuppressionCheck)
    return reportsUnusedSuppressions;
  // A fault in a header may show only in a unit that a partial run leaves out.
  bool seesAllUsers = mainFiles.contains(file) || (scope.contains(root) && !hasExclusions);
  return tidyFiles.rulesFor(file).selects(entry.check, entry.isStrict) &&
         (seesAllUsers || llvm::is_contained(legacyChecks, entry.check));
}

} // namespace fencelint
