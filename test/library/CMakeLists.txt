find_package(CUDAToolkit REQUIRED)

# Clang wants the folder that holds include/, which conda keeps below targets/.
file(GLOB cuda_targets ${CUDAToolkit_BIN_DIR}/../targets/*)
find_path(FENCELINT_CUDA_DIR include/cuda_runtime.h
  PATHS ${CUDAToolkit_BIN_DIR}/.. ${cuda_targets} NO_DEFAULT_PATH REQUIRED)

fencelint_test(library-test Library.cpp Ptx.cpp
  CompilersTest.cpp DiagnosticsTest.cpp HipTest.cpp InstructionsTest.cpp LegacyTwinTest.cpp
  OddUsesTest.cpp OrdersTest.cpp)
target_compile_definitions(library-test PRIVATE
  FENCELINT_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}"
  FENCELINT_CUDA_DIR="${FENCELINT_CUDA_DIR}")
