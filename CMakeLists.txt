cmake_minimum_required(VERSION 3.22...3.25)
# The library needs no language, and project(VERSION) would lend ours to a parent that has none.
project(fencelint LANGUAGES NONE)
include(${CMAKE_CURRENT_SOURCE_DIR}/lib/Version.cmake)
set(PROJECT_VERSION ${SCOPED_VERSION})

option(FENCELINT_BUILD_TOOL "Build the tool, which needs LLVM, as well as the library"
  ${PROJECT_IS_TOP_LEVEL})

add_subdirectory(lib)
if(NOT FENCELINT_BUILD_TOOL)
  return()
endif()

cmake_minimum_required(VERSION 3.25)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
enable_language(C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# LLVM's libraries may lie where the loader does not look.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Otherwise CMake pads that path with an empty entry, which the loader takes for the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

option(FENCELINT_BUILD_LANGUAGE_SERVER "Build fencelint-clangd, which needs gRPC and protobuf" ON)
option(FENCELINT_WERROR "Treat compiler warnings as errors" OFF)
option(FENCELINT_ASSERTIONS "Stop where the analysis finds one of its invariants broken" OFF)
include(cmake/Targets.cmake)
include(cmake/Layers.cmake)

add_subdirectory(checks)
add_subdirectory(rewriter)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  include(cmake/Debian.cmake)
  include(CTest)
  if(BUILD_TESTING)
    add_subdirectory(test)
    add_subdirectory(integration)
  endif()
endif()
