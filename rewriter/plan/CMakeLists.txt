fencelint_library(fencelint-plan
  BuildJobs.cpp Commit.cpp EditPlan.cpp Findings.cpp Jurisdiction.cpp Mending.cpp Respelling.cpp
  Selection.cpp Staging.cpp TidyFiles.cpp TrialParse.cpp UnitComparisons.cpp UnusedSuppressions.cpp
  LINK fencelint-survey fencelint-verify)
