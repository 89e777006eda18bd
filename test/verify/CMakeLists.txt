fencelint_test(verify-test
  AlignmentTest.cpp DiffTest.cpp GitChangesTest.cpp PairsTest.cpp ReportTest.cpp
  SymbolNamesTest.cpp VerifierTest.cpp
  LINK fencelint-verify)
