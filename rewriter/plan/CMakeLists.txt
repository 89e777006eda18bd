fencelint_library(fencelint-plan BuildJobs.cpp Commit.cpp EditPlan.cpp Findings.cpp Mending.cpp
  LINK fencelint-survey fencelint-verify)
