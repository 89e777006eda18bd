fencelint_layer(
  AccessRepairs.cpp
  CallRepairs.cpp
  CasLoop.cpp
  FaultProofs.cpp
  Faults.cpp
  HandOffRepairs.cpp
  MissingOrder.cpp
  NarrowScope.cpp
  OrderingFindings.cpp
  PlainAccess.cpp
  Repairs.cpp
  RetryRepairs.cpp
  Scenario.cpp
  StatementInsertion.cpp
  TraceTable.cpp
  Wording.cpp
  USES edit handoff CLANG)
