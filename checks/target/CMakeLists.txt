fencelint_library(fencelint-target
  AtomicCall.cpp
  Demand.cpp
  DemandSurvey.cpp
  DeviceCode.cpp
  Guards.cpp
  LocalMemory.cpp
  TargetFindings.cpp
  LINK fencelint-analysis)
