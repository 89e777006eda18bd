fencelint_test(cli-test
  BadInputTest.cpp BuildFlagsTest.cpp CacheTest.cpp CommitTest.cpp ExaminedTest.cpp MigrateTest.cpp
  OwnershipTest.cpp PathsTest.cpp TrialParseTest.cpp UsageTest.cpp VerifyTest.cpp
  LINK fencelint-plan)
add_dependencies(cli-test fencelint)
