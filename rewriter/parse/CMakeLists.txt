# What the command and the editor both do to make Clang accept what nvcc does.
fencelint_library(fencelint-leniency LaunchBrackets.cpp NvccLeniency.cpp LINK fencelint-source)

fencelint_library(fencelint-parse
  CompilerBranches.cpp
  ForkTree.cpp
  Inputs.cpp
  LeadingIncludes.cpp
  Overlay.cpp
  PassObserver.cpp
  PassRunner.cpp
  ResultCache.cpp
  Serialization.cpp
  TakenBranches.cpp
  TemplateCensus.cpp
  Worker.cpp
  LINK fencelint-leniency fencelint-driver fencelint-support
    ${FENCELINT_CLANG_TIDY})
