find_package(CUDAToolkit REQUIRED)

fencelint_test(target-test
  FreeFunctionsTest.cpp UnsupportedTest.cpp ../ordering/Warnings.cpp ../rewrite/Migration.cpp)
target_compile_definitions(target-test PRIVATE FENCELINT_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")
add_dependencies(target-test fencelint fencelint-tidy)
