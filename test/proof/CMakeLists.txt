fencelint_test(proof-test AmendmentsTest.cpp ExplainTest.cpp LINK fencelint-ordering)
add_dependencies(proof-test fencelint)
