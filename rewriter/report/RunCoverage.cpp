#include "rewriter/report/RunCoverage.h"

#include "checks/core/CheckTable.h"
#include "checks/source/Suppressions.h"
#include "rewriter/plan/UnusedSuppressions.h"
#include "rewriter/support/Files.h"

namespace fencelint {

RunCoverage::RunCoverage(const Survey &survey, const PathFilter &pathFilter,
                         const Selection &selection, bool hasExclusions)
    : pathFilter(pathFilter), tidyFiles(selection),
      reportsUnusedSuppressions(selection.unusedSuppressions), hasExclusions(hasExclusions),
      doubtful(filesInDoubt(survey)) {
  for (const Unit &unit : survey.units)
    if (!unit.isLoneHeader)
      mainFiles.insert(unit.file);
}

bool RunCoverage::operator()(const Identity &entry, const std::string &root) {
  std::string file = realPath(absolutePath(entry.file, root));
  if (!pathFilter.contains(file) || doubtful.contains(file))
    return false;
  if (entry.check == source::unmatchedBlockCheck)
    return true;
  if (entry.check == unusedSuppressionCheck)
    return reportsUnusedSuppressions;
  // A fault in a header may show only in a unit that a partial run leaves out.
  bool seesAllUsers = mainFiles.contains(file) || (pathFilter.contains(root) && !hasExclusions);
  return tidyFiles.rulesFor(file).selects(entry.check, entry.isStrict) &&
         (seesAllUsers || llvm::is_contained(legacyChecks, entry.check));
}

} // namespace fencelint
