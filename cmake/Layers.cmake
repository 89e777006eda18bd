# fencelint_layer([OBJECT] [USES folders...] [CLANG])
#
# Makes a library of all sources in the current folder of checks/. They may include their own folder,
# those that it USES and what those use in turn, and Clang only with CLANG. Any other include fails
# the build.
function(fencelint_layer)
  cmake_parse_arguments(PARSE_ARGV 0 arg "OBJECT;CLANG" "" USES)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/checks
    OUTPUT_VARIABLE folder)
  cmake_path(GET folder FILENAME name)
  set(allowed checks/${folder})
  set(libraries "")
  if(arg_CLANG)
    list(APPEND allowed clang clang-tidy)
    list(APPEND libraries ${FENCELINT_CLANG_CPP})
  endif()
  foreach(used IN LISTS arg_USES)
    cmake_path(GET used FILENAME used_name)
    if(NOT TARGET fencelint-${used_name} OR (folder MATCHES "^rules/" AND used MATCHES "^rules/"))
      message(FATAL_ERROR "checks/${folder} may not use checks/${used}, which is not below it")
    endif()
    get_target_property(inherited fencelint-${used_name} FENCELINT_ALLOWED_INCLUDES)
    if(clang IN_LIST inherited AND NOT arg_CLANG)
      message(FATAL_ERROR "checks/${folder} does without Clang, which checks/${used} needs")
    endif()
    list(APPEND allowed ${inherited})
    list(PREPEND libraries fencelint-${used_name})
  endforeach()
  list(REMOVE_DUPLICATES allowed)

  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.h *.cpp)
  list(JOIN allowed "," allowed_text)
  set(script ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_custom_command(OUTPUT includes.checked
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DALLOWED=${allowed_text}
      -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch includes.checked
    DEPENDS ${files} ${script}
    COMMENT "Checking the includes of checks/${folder}"
    VERBATIM)
  add_custom_target(fencelint-${name}-includes DEPENDS includes.checked)

  set(kind STATIC)
  if(arg_OBJECT)
    set(kind OBJECT)
  endif()
  add_library(fencelint-${name} ${kind} ${files})
  add_dependencies(fencelint-${name} fencelint-${name}-includes)
  target_link_libraries(fencelint-${name} PUBLIC fencelint-settings ${libraries} LLVM)
  target_compile_definitions(fencelint-${name} PRIVATE
    $<$<BOOL:${FENCELINT_ASSERTIONS}>:FENCELINT_ASSERTIONS>)
  set_target_properties(fencelint-${name} PROPERTIES FENCELINT_ALLOWED_INCLUDES "${allowed}")
endfunction()
