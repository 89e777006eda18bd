fencelint_test(config-test
  Configured.cpp NolintTest.cpp TidyFilesTest.cpp UnusedSuppressionsTest.cpp)
add_dependencies(config-test fencelint fencelint-tidy)
