# The pages of the checks are built in, so that `explain` and the docs cannot differ.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(rows "")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ ${page} text)
  string(APPEND rows "{\"fencelint-${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT CheckPages.inc CONTENT "@rows@" @ONLY)

fencelint_library(fencelint-report
  Annotations.cpp
  Baseline.cpp
  Carets.cpp
  CheckPages.cpp
  Identity.cpp
  Json.cpp
  Results.cpp
  RunCoverage.cpp
  Sarif.cpp
  LINK fencelint-plan)
target_include_directories(fencelint-report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(Sarif.cpp PROPERTIES
  COMPILE_DEFINITIONS FENCELINT_VERSION="${PROJECT_VERSION}")
