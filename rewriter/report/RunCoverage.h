// Which files and checks a run has covered.

#pragma once

#include "rewriter/config/TidyFiles.h"
#include "rewriter/report/Identity.h"
#include "rewriter/survey/Survey.h"

namespace fencelint {

/// Tells a baseline entry that no longer occurs from one that this run could not have seen.
class RunCoverage {
public:
  RunCoverage(const Survey &survey, const PathFilter &pathFilter, const Selection &selection,
              bool hasExclusions);

  bool operator()(const Identity &entry, const std::string &root);

private:
  const PathFilter &pathFilter;
  TidyFiles tidyFiles;
  bool reportsUnusedSuppressions;
  bool hasExclusions;
  std::set<std::string> doubtful;
  std::set<std::string> mainFiles;
};

} // namespace fencelint
