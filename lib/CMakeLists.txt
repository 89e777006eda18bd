# Part of the main build, or a project of its own that needs no compiler.
cmake_minimum_required(VERSION 3.22...3.25)
project(scoped LANGUAGES NONE)
include(${CMAKE_CURRENT_SOURCE_DIR}/Version.cmake)

add_library(scoped INTERFACE)
add_library(scoped::scoped ALIAS scoped)
target_compile_features(scoped INTERFACE cxx_std_14)
target_include_directories(scoped INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

if(PROJECT_IS_TOP_LEVEL OR fencelint_IS_TOP_LEVEL)
  set(install_by_default ON)
else()
  set(install_by_default OFF)
endif()
option(SCOPED_INSTALL "Install the scoped library and its CMake package" ${install_by_default})

if(SCOPED_INSTALL)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(scopedConfigVersion.cmake
    VERSION ${SCOPED_VERSION} COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
  install(DIRECTORY include/scoped DESTINATION include)
  install(TARGETS scoped EXPORT scoped)
  install(EXPORT scoped NAMESPACE scoped:: FILE scopedConfig.cmake DESTINATION share/cmake/scoped)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/scopedConfigVersion.cmake DESTINATION share/cmake/scoped)
endif()
