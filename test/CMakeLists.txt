find_package(GTest REQUIRED)
include(GoogleTest)

fencelint_library(fencelint-test-support support/Workspace.cpp LINK fencelint-support GTest::gmock)
target_compile_definitions(fencelint-test-support PUBLIC
  FENCELINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  FENCELINT_BINARY_DIR="${PROJECT_BINARY_DIR}"
  FENCELINT_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}")

add_subdirectory(analysis)
add_subdirectory(bare)
add_subdirectory(cli)
add_subdirectory(compdb)
add_subdirectory(gate)
add_subdirectory(config)
if(FENCELINT_BUILD_LANGUAGE_SERVER)
  add_subdirectory(editor)
endif()
add_subdirectory(library)
add_subdirectory(model)
add_subdirectory(ordering)
add_subdirectory(random)
add_subdirectory(rewrite)
add_subdirectory(package)
add_subdirectory(parse)
add_subdirectory(proof)
add_subdirectory(survey)
add_subdirectory(target)
add_subdirectory(verify)
