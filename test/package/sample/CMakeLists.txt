# A user's project. Once migrated it takes the library from an installation, or from SCOPED_URL.
cmake_minimum_required(VERSION 3.22)
project(sample LANGUAGES CXX CUDA)

add_executable(sample src/main.cu)
target_include_directories(sample PRIVATE include)
target_compile_definitions(sample PRIVATE BIN_COUNT=16)

if(SCOPED_URL)
  include(FetchContent)
  FetchContent_Declare(fencelint GIT_REPOSITORY ${SCOPED_URL} GIT_TAG main)
  FetchContent_MakeAvailable(fencelint)
  target_link_libraries(sample PRIVATE scoped::scoped)
elseif(SCOPED_INSTALLED)
  find_package(scoped 0.1 REQUIRED)
  target_link_libraries(sample PRIVATE scoped::scoped)
endif()
