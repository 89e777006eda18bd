fencelint_test(proof-test AmendmentsTest.cpp ExplainTest.cpp LINK fencelint-proof)
add_dependencies(proof-test fencelint)
