fencelint_test(cli-test
  BadInputTest.cpp CacheTest.cpp CommitTest.cpp MigrateTest.cpp PathsTest.cpp UsageTest.cpp
  VerifyTest.cpp
  LINK fencelint-plan)
add_dependencies(cli-test fencelint)
