fencelint_library(fencelint-protocols
  CasLoop.cpp
  Conditions.cpp
  Faults.cpp
  Flow.cpp
  HandOffs.cpp
  Locations.cpp
  MissingOrder.cpp
  NarrowScope.cpp
  Paths.cpp
  PlainAccess.cpp
  Sharing.cpp
  Signals.cpp
  Values.cpp
  LINK fencelint-events)
