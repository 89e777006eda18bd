fencelint_library(fencelint-proof
  FaultProofs.cpp
  Reduction.cpp
  Routes.cpp
  Scenario.cpp
  Sketch.cpp
  Unfolding.cpp
  Verdicts.cpp
  LINK fencelint-model fencelint-protocols)
