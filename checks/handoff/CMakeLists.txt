fencelint_layer(
  HandOffSlice.cpp
  HandOffs.cpp
  Paths.cpp
  Reduction.cpp
  Routes.cpp
  Signals.cpp
  Unfolding.cpp
  Verdicts.cpp
  USES analysis ptx)
