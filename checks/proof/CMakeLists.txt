fencelint_library(fencelint-proof
  Reduction.cpp
  Routes.cpp
  Sketch.cpp
  Unfolding.cpp
  Verdicts.cpp
  LINK fencelint-model fencelint-protocols)
