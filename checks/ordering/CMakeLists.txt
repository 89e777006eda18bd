fencelint_library(fencelint-ordering
  MergeFindings.cpp
  OrderingFindings.cpp
  Repairs.cpp
  RepairSet.cpp
  Sources.cpp
  Wording.cpp
  LINK fencelint-protocols)
