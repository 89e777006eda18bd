fencelint_library(fencelint-analysis
  legacy/CallShape.cpp
  legacy/EvaluationOrder.cpp
  legacy/IncludePoint.cpp
  legacy/NameClashes.cpp
  legacy/Operations.cpp
  legacy/Site.cpp
  legacy/SiteSurvey.cpp
  legacy/Spelling.cpp
  legacy/TokenFacts.cpp
  legacy/UserFiles.cpp
  text/SourceText.cpp
  text/Suppressions.cpp
  LINK ${FENCELINT_CLANG_CPP})

add_subdirectory(events)
add_subdirectory(protocols)
add_subdirectory(ordering)
add_subdirectory(target)

# clang-tidy's own symbols come from the program that loads the plugin.
add_library(fencelint-tidy MODULE Check.cpp Module.cpp UnitFindings.cpp)
target_link_libraries(fencelint-tidy PRIVATE fencelint-ordering fencelint-target)
set_target_properties(fencelint-tidy PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
