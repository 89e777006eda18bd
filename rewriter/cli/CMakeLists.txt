add_executable(fencelint
  BaselineGate.cpp
  Check.cpp
  Explain.cpp
  Export.cpp
  Litmus.cpp
  Main.cpp
  Migrate.cpp
  Options.cpp
  ProjectContext.cpp
  Report.cpp
  Vendor.cpp
  Verify.cpp)
target_link_libraries(fencelint PRIVATE fencelint-ptx fencelint-report)
set_target_properties(fencelint PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set_source_files_properties(Main.cpp PROPERTIES
  COMPILE_DEFINITIONS FENCELINT_VERSION="${PROJECT_VERSION}")
