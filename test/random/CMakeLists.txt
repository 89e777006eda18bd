find_package(CUDAToolkit REQUIRED)

fencelint_test(random-test CasesTest.cpp Kernel.cpp Races.cpp RandomTest.cpp Reader.cpp Sketch.cpp
  LINK fencelint-ptx)
target_compile_definitions(random-test PRIVATE FENCELINT_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")
add_dependencies(random-test fencelint)
