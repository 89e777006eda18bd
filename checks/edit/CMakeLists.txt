fencelint_layer(
  CallShape.cpp
  CallSyntax.cpp
  CudaFunctions.cpp
  EventLocator.cpp
  IncludePoint.cpp
  NameClashes.cpp
  RepairSet.cpp
  Site.cpp
  Spelling.cpp
  SyntaxIndex.cpp
  TokenFacts.cpp
  USES cuda source CLANG)
