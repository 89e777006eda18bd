fencelint_test(proof-test ExplainTest.cpp GraphEditsTest.cpp LINK fencelint-ordering)
add_dependencies(proof-test fencelint)
