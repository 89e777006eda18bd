fencelint_library(fencelint-plan
  BuildJobs.cpp Commit.cpp EditPlan.cpp FindingFilter.cpp Findings.cpp FixSelection.cpp
  Respelling.cpp Staging.cpp TrialParse.cpp UnitComparisons.cpp UnusedSuppressions.cpp
  LINK fencelint-config fencelint-survey fencelint-verify)
