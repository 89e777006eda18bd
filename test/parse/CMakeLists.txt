fencelint_test(parse-test SharedIncludesTest.cpp)
add_dependencies(parse-test fencelint)
