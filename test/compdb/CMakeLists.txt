fencelint_test(compdb-test
  DatabaseTest.cpp
  FlagsTest.cpp
  IncludeFoldersTest.cpp
  ParseTest.cpp
  ToolchainTest.cpp
  LINK fencelint-compdb)
