# Objects, because a linker would leave the module's registration in an archive.
fencelint_layer(OBJECT USES driver CLANG)

# clang-tidy's own symbols come from the program that loads the plugin.
add_library(fencelint-tidy MODULE)
target_link_libraries(fencelint-tidy PRIVATE fencelint-plugin)
set_target_properties(fencelint-tidy PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
