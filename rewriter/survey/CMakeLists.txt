fencelint_library(fencelint-survey
  BranchMacros.cpp
  DeviceCodeSigns.cpp
  HostUnits.cpp
  IncludeGraph.cpp
  Includers.cpp
  Inventory.cpp
  Omissions.cpp
  Platforms.cpp
  Probes.cpp
  Redefinitions.cpp
  Scope.cpp
  SourceFiles.cpp
  Survey.cpp
  Targets.cpp
  Unit.cpp
  UnitSelection.cpp
  LINK fencelint-commands fencelint-parse)
