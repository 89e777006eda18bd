fencelint_library(fencelint-parse
  Encoding.cpp
  ForkTree.cpp
  Inputs.cpp
  LaunchBrackets.cpp
  LeadingIncludes.cpp
  PassObserver.cpp
  PassRunner.cpp
  ResultCache.cpp
  Worker.cpp
  LINK fencelint-tighten fencelint-target fencelint-support ${FENCELINT_CLANG_TIDY})
