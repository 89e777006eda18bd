# The real clangd, from LLVM's archives, with our checks and the hooks that Symbols.h lists.
set(hooks CommandHooks.cpp ConfigHooks.cpp ParseHooks.cpp PreambleHooks.cpp)
add_executable(fencelint-clangd
  ${hooks} EditorCommands.cpp Main.cpp)
set_target_properties(fencelint-clangd PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set_source_files_properties(CommandHooks.cpp PROPERTIES COMPILE_DEFINITIONS
  FENCELINT_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Symbols.h)
file(STRINGS Symbols.h symbols REGEX "\"_Z")
list(TRANSFORM symbols REPLACE ".*\"(_Z.*)\".*" "LINKER:--wrap=\\1")
target_link_options(fencelint-clangd PRIVATE ${symbols})

file(GLOB archives ${LLVM_LIBRARY_DIR}/libclangd*.a ${LLVM_LIBRARY_DIR}/libclangTidy*.a)
list(FILTER archives EXCLUDE REGEX "Tidy(Main|Plugin)")
foreach(name Daemon IncludeCleaner Query)
  list(APPEND archives ${LLVM_LIBRARY_DIR}/libclang${name}.a)
endforeach()
target_link_libraries(fencelint-clangd PRIVATE
  fencelint-plugin fencelint-compdb fencelint-config fencelint-leniency
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,${LLVM_LIBRARY_DIR}/libclangDaemonTweaks.a>"
  "$<LINK_GROUP:RESCAN,${archives}>"
  ${FENCELINT_CLANG_CPP} LLVM grpc++ grpc gpr protobuf absl_synchronization)
