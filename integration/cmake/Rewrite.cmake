# Migrates and tightens the programs and repairs the faults with the built tool, and tests what it
# wrote. Needs no GPU.

# Always sm_90, where every legacy overload exists.
set(flags -arch=sm_90 -std=c++17 -I${library_dir})

# rewrite(FOLDER DESTINATION [OPTIONS...]) migrates a copy of FOLDER, and adds the results to
# `rewritten`. It fails the build if the tool leaves any finding.
function(rewrite folder destination)
  set(from ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set(to ${rewritten_dir}/${destination})
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${from} ${from}/*.cu ${from}/*.h)
  list(TRANSFORM files PREPEND ${from}/ OUTPUT_VARIABLE originals)
  list(TRANSFORM files PREPEND ${to}/ OUTPUT_VARIABLE results)

  # The tool works on a scratch copy, so that a failed run leaves no source that looks rewritten.
  set(scratch ${CMAKE_CURRENT_BINARY_DIR}/scratch/${destination})
  add_custom_command(OUTPUT ${results}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${scratch} ${to}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${from} ${scratch}
    COMMAND fencelint migrate ${scratch} ${ARGN} --no-cache -- ${flags}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${scratch} ${to}
    DEPENDS fencelint ${originals}
    COMMENT "Writing integration/rewritten/${destination}"
    VERBATIM)
  set(rewritten ${rewritten} ${results} PARENT_SCOPE)
endfunction()

rewrite(programs programs)
rewrite(faults faults --repair)
rewrite(programs tightened/programs --tighten)
rewrite(benchmark/kernels tightened/benchmark/kernels --tighten)
add_custom_target(integration-rewritten DEPENDS ${rewritten})

# expect_complaint(TEST MENTION ARGUMENTS...): fencelint exits with 1, and prints MENTION.
function(expect_complaint test mention)
  add_test(NAME ${test}
    COMMAND ${CMAKE_COMMAND} -DSTATUS=1 -DMENTION=${mention}
      "-DCOMMAND=$<TARGET_FILE:fencelint>;${ARGN};--;${flags}"
      -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ExpectStatus.cmake)
endfunction()

function(expect_repair fault check)
  expect_complaint(Fault.IsFlagged/${fault} fencelint-${check}
    check ${fault_dir}/${fault}.cu --no-cache)
  add_test(NAME Fault.IsCleanOnceRepaired/${fault}
    COMMAND fencelint check ${rewritten_dir}/faults/${fault}.cu --no-cache -- ${flags})
endfunction()

expect_repair(missing-acquire missing-acquire)
expect_repair(nan-loop cas-loop)
expect_repair(plain-spin plain-access)
expect_repair(unacquired-lock missing-acquire)

add_test(NAME Tightened.IsCleanUnderEveryCheck
  COMMAND fencelint check ${rewritten_dir}/tightened --checks=fencelint-* --no-cache -- ${flags})

set(flags -arch=sm_${FENCELINT_GPU_ARCHITECTURE} -std=c++17 -I${library_dir})
add_test(NAME Migrated.KeepsItsMachineCode
  COMMAND fencelint verify ${program_dir} ${rewritten_dir}/programs -- ${flags})
expect_complaint(WrongRewrite.DiffersInMachineCode roundRobin
  verify ${program_dir}/counting.cu ${wrong_source})
expect_complaint(Tightened.DiffersInMachineCode spinLock
  verify ${program_dir}/synchronization.cu ${rewritten_dir}/tightened/programs/synchronization.cu)
