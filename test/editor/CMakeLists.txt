find_package(CUDAToolkit REQUIRED)

fencelint_test(editor-test
  EditorTest.cpp FrontEndsTest.cpp LanguageServer.cpp NeovimTest.cpp
  ../ordering/Warnings.cpp ../rewrite/Migration.cpp)
target_compile_definitions(editor-test PRIVATE FENCELINT_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")
add_dependencies(editor-test fencelint fencelint-clangd fencelint-tidy)
