fencelint_layer(USES ir)

find_path(FENCELINT_Z3_INCLUDE_DIR z3++.h REQUIRED)
find_library(FENCELINT_Z3 z3 REQUIRED)
target_include_directories(fencelint-analysis SYSTEM PRIVATE ${FENCELINT_Z3_INCLUDE_DIR})
target_link_libraries(fencelint-analysis PRIVATE ${FENCELINT_Z3})
