fencelint_library(model-test-support LitmusText.cpp LINK fencelint-ptx GTest::gtest)

fencelint_test(model-test
  CommandTest.cpp InterleavingTest.cpp PublishedTest.cpp ReaderTest.cpp RulesTest.cpp
  LINK model-test-support)
add_dependencies(model-test fencelint)

# That program knows the compilers.
target_sources(library-test PRIVATE EmittedPtxTest.cpp)
target_link_libraries(library-test PRIVATE model-test-support)
