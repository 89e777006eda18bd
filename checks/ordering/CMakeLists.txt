fencelint_library(fencelint-ordering
  AccessRepairs.cpp
  CallRepairs.cpp
  CallSyntax.cpp
  HandOffRepairs.cpp
  MergeFindings.cpp
  OrderingFindings.cpp
  Repairs.cpp
  RepairSet.cpp
  RetryRepairs.cpp
  Sources.cpp
  StatementInsertion.cpp
  Surroundings.cpp
  TraceTable.cpp
  Wording.cpp
  LINK fencelint-proof)
