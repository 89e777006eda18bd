fencelint_test(gate-test BaselineTest.cpp ExplainTest.cpp FormatsTest.cpp)
add_dependencies(gate-test fencelint)
