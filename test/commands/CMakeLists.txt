fencelint_test(commands-test
  DatabaseTest.cpp
  FlagsTest.cpp
  IncludeFoldersTest.cpp
  ParseTest.cpp
  ToolchainTest.cpp
  LINK fencelint-commands)
