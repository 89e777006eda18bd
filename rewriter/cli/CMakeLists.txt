add_executable(fencelint
  Check.cpp
  Explain.cpp
  Export.cpp
  Gate.cpp
  Litmus.cpp
  Main.cpp
  Migrate.cpp
  Options.cpp
  Report.cpp
  Vendor.cpp
  Verify.cpp
  Workbench.cpp)
target_link_libraries(fencelint PRIVATE fencelint-litmus fencelint-report)
set_target_properties(fencelint PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set_source_files_properties(Main.cpp PROPERTIES
  COMPILE_DEFINITIONS FENCELINT_VERSION="${PROJECT_VERSION}")
