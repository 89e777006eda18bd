fencelint_layer(
  AtomicCall.cpp
  Demand.cpp
  DemandSurvey.cpp
  DeviceCode.cpp
  Guards.cpp
  LocalMemory.cpp
  TargetFindings.cpp
  USES edit CLANG)
