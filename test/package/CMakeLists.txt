find_package(CUDAToolkit REQUIRED)

# With this build's settings, a clone finds its objects in ccache.
set(settings "")
foreach(name CMAKE_BUILD_TYPE CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER
    CMAKE_CXX_FLAGS CMAKE_EXE_LINKER_FLAGS FENCELINT_WERROR LLVM_DIR)
  string(APPEND settings "set(${name} [==[${${name}}]==] CACHE STRING \"\")\n")
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/Settings.cmake "${settings}")

fencelint_test(package-test Packaging.cpp
  DebianTest.cpp LibraryTest.cpp PreCommitTest.cpp ToolTest.cpp)
target_compile_definitions(package-test PRIVATE
  FENCELINT_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}"
  FENCELINT_SETTINGS="${CMAKE_CURRENT_BINARY_DIR}/Settings.cmake"
  FENCELINT_VERSION="${PROJECT_VERSION}")
add_dependencies(package-test fencelint fencelint-tidy)
if(TARGET fencelint-clangd)
  add_dependencies(package-test fencelint-clangd)
endif()
