fencelint_library(fencelint-plan BuildJobs.cpp Commit.cpp EditPlan.cpp Findings.cpp Jurisdiction.cpp
  Mending.cpp Selection.cpp Staging.cpp TrialParse.cpp TidyFiles.cpp UnusedSuppressions.cpp
  LINK fencelint-survey fencelint-verify)
