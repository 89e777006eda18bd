# These layers need no Clang, and neither do their tests.
fencelint_test(analysis-test
  AssemblyTest.cpp ConflictsTest.cpp EffectsTest.cpp FlowTest.cpp Kernel.cpp LayersTest.cpp
  TermsTest.cpp ThreadsTest.cpp
  LINK fencelint-analysis fencelint-cuda)
target_compile_definitions(analysis-test PRIVATE FENCELINT_CMAKE="${CMAKE_COMMAND}")
