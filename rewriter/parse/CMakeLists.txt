# What the command and the editor both do to make Clang accept what nvcc does.
fencelint_library(fencelint-leniency LaunchBrackets.cpp NvccLeniency.cpp LINK fencelint-analysis)

fencelint_library(fencelint-parse
  CompilerBranches.cpp
  Encoding.cpp
  ForkTree.cpp
  Inputs.cpp
  LeadingIncludes.cpp
  Overlay.cpp
  PassObserver.cpp
  PassRunner.cpp
  ResultCache.cpp
  TemplateCensus.cpp
  Worker.cpp
  LINK fencelint-leniency fencelint-tighten fencelint-target fencelint-support
    ${FENCELINT_CLANG_TIDY})
