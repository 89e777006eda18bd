fencelint_test(bare-test NoToolkitTest.cpp)
add_dependencies(bare-test fencelint)
