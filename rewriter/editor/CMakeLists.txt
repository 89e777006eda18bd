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
list(TRANSFORM symbols REPLACE ".*\"(_Z.*)\".*" "\\1")

file(GLOB archives ${LLVM_LIBRARY_DIR}/libclangd*.a ${LLVM_LIBRARY_DIR}/libclangTidy*.a)
list(FILTER archives EXCLUDE REGEX "Tidy(Main|Plugin)")
foreach(name Daemon IncludeCleaner Query)
  list(APPEND archives ${LLVM_LIBRARY_DIR}/libclang${name}.a)
endforeach()

# The linker is silent about a wrapped symbol that nothing calls, as when LLVM has inlined it.
execute_process(COMMAND ${CMAKE_NM} --undefined-only ${archives}
  OUTPUT_VARIABLE called ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
foreach(symbol IN LISTS symbols)
  string(FIND "${called}" " ${symbol}\n" position)
  if(position EQUAL -1)
    message(SEND_ERROR "clangd no longer calls ${symbol}, so its hook would not apply")
  endif()
endforeach()
list(TRANSFORM symbols PREPEND LINKER:--wrap=)
target_link_options(fencelint-clangd PRIVATE ${symbols})
target_link_libraries(fencelint-clangd PRIVATE
  fencelint-plugin fencelint-compdb fencelint-config fencelint-leniency
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,${LLVM_LIBRARY_DIR}/libclangDaemonTweaks.a>"
  "$<LINK_GROUP:RESCAN,${archives}>"
  ${FENCELINT_CLANG_CPP} LLVM grpc++ grpc gpr protobuf absl_synchronization)
