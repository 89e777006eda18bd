fencelint_library(fencelint-survey
  BranchMacros.cpp
  Includers.cpp
  Inventory.cpp
  Platforms.cpp
  Probes.cpp
  Scope.cpp
  SourceFiles.cpp
  Survey.cpp
  Targets.cpp
  Unit.cpp
  UnitSelection.cpp
  LINK fencelint-commands fencelint-parse)
