# Rewrites the programs with the built tool, and tests their machine code. Needs no GPU.

# Always sm_90, where every legacy overload exists.
set(flags -arch=sm_90 -std=c++17 -I${library_dir})

list(TRANSFORM programs APPEND .cu OUTPUT_VARIABLE files)
list(TRANSFORM files PREPEND ${program_dir}/ OUTPUT_VARIABLE originals)
list(TRANSFORM files PREPEND ${rewritten_dir}/ OUTPUT_VARIABLE rewritten)

# The tool works on a scratch copy, so that a failed run leaves no source that looks rewritten.
set(scratch ${CMAKE_CURRENT_BINARY_DIR}/scratch)
add_custom_command(OUTPUT ${rewritten}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${scratch} ${rewritten_dir}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${program_dir} ${scratch}
  COMMAND fencelint migrate ${scratch} --no-cache -- ${flags}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${scratch} ${rewritten_dir}
  DEPENDS fencelint ${originals}
  COMMENT "Rewriting the integration programs"
  VERBATIM)
add_custom_target(integration-rewritten DEPENDS ${rewritten})

set(flags -arch=sm_${FENCELINT_GPU_ARCHITECTURE} -std=c++17 -I${library_dir})
add_test(NAME Migrated.KeepsItsMachineCode
  COMMAND fencelint verify ${program_dir} ${rewritten_dir} -- ${flags})
add_test(NAME WrongRewrite.DiffersInMachineCode
  COMMAND ${CMAKE_COMMAND} -DSTATUS=1 -DMENTION=roundRobin
    "-DCOMMAND=$<TARGET_FILE:fencelint>;verify;${program_dir}/counting.cu;${wrong_source};--;${flags}"
    -P ${CMAKE_CURRENT_LIST_DIR}/ExpectStatus.cmake)
