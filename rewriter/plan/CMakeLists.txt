fencelint_library(fencelint-plan BuildJobs.cpp Commit.cpp EditPlan.cpp Findings.cpp
  LINK fencelint-survey fencelint-verify)
