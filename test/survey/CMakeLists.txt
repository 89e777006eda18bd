fencelint_test(survey-test IncludersTest.cpp NvccDialectTest.cpp)
add_dependencies(survey-test fencelint)
