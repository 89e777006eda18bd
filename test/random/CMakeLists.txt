find_package(CUDAToolkit REQUIRED)

fencelint_test(random-test
  Dress.cpp OracleTest.cpp Program.cpp Protocols.cpp RandomTest.cpp
  oracle/Execution.cpp oracle/Explorer.cpp oracle/Module.cpp oracle/Thread.cpp)
target_compile_definitions(random-test PRIVATE FENCELINT_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")
add_dependencies(random-test fencelint)
