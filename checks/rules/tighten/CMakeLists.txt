fencelint_layer(
  AccessOrdering.cpp
  Confirmation.cpp
  Cycles.cpp
  DefaultOrder.cpp
  FenceOrdering.cpp
  Races.cpp
  SignalWords.cpp
  TightenFindings.cpp
  TighteningAnalysis.cpp
  Visibility.cpp
  USES edit handoff CLANG)
