fencelint_library(fencelint-printable text/Printable.cpp)

fencelint_library(fencelint-analysis
  legacy/CallShape.cpp
  legacy/IncludePoint.cpp
  legacy/NameClashes.cpp
  legacy/Operations.cpp
  legacy/ProjectMacros.cpp
  legacy/Site.cpp
  legacy/SiteSurvey.cpp
  legacy/Spelling.cpp
  legacy/TokenFacts.cpp
  legacy/UserFiles.cpp
  text/SourceText.cpp
  text/Suppressions.cpp
  LINK fencelint-printable ${FENCELINT_CLANG_CPP})

add_subdirectory(events)
add_subdirectory(model)
add_subdirectory(protocols)
add_subdirectory(proof)
add_subdirectory(ordering)
add_subdirectory(target)
add_subdirectory(tighten)

# Objects, because a linker would leave the module's registration in an archive.
add_library(fencelint-checks OBJECT PreambleScope.cpp Check.cpp Module.cpp UnitFindings.cpp)
target_link_libraries(fencelint-checks PUBLIC fencelint-tighten fencelint-target)

# clang-tidy's own symbols come from the program that loads the plugin.
add_library(fencelint-tidy MODULE)
target_link_libraries(fencelint-tidy PRIVATE fencelint-checks)
set_target_properties(fencelint-tidy PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
