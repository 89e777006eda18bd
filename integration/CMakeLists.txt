# Part of the main build, or a project of its own that takes already rewritten sources and needs no
# LLVM. See docs/gpu-tests.md.
cmake_minimum_required(VERSION 3.25)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(fencelint-integration LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
  enable_testing()
  set(FENCELINT_REWRITTEN_DIR "" CACHE PATH
    "The sources as fencelint has rewritten them")
  if(NOT IS_DIRECTORY "${FENCELINT_REWRITTEN_DIR}")
    message(FATAL_ERROR "Set FENCELINT_REWRITTEN_DIR to the main build's integration/rewritten")
  endif()
  set(rewritten_dir ${FENCELINT_REWRITTEN_DIR})
elseif(TARGET fencelint)
  set(rewritten_dir ${CMAKE_CURRENT_BINARY_DIR}/rewritten)
else()
  return()
endif()

option(FENCELINT_REQUIRE_GPU "Fail without a GPU, and add the compute-sanitizer runs" OFF)
set(FENCELINT_GPU_ARCHITECTURE 90 CACHE STRING "The oldest GPU to compile for: 90 means sm_90")

find_package(CUDAToolkit 12.8 REQUIRED)
find_package(GTest REQUIRED)
include(GoogleTest)

set(programs counting overloads synchronization)
set(program_dir ${CMAKE_CURRENT_SOURCE_DIR}/programs)
set(faults missing-acquire nan-loop plain-spin unacquired-lock)
set(fault_dir ${CMAKE_CURRENT_SOURCE_DIR}/faults)
set(kernel_dir ${CMAKE_CURRENT_BINARY_DIR}/kernels)
set(wrong_source ${CMAKE_CURRENT_BINARY_DIR}/wrong/counting.cu)
set(overtightened_source ${CMAKE_CURRENT_BINARY_DIR}/overtightened/synchronization.cu)
cmake_path(SET library_dir NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../lib/include)
file(GLOB_RECURSE library_headers CONFIGURE_DEPENDS ${library_dir}/*.h)
file(GLOB test_headers CONFIGURE_DEPENDS library/*.h)
set(nvcc ${CUDAToolkit_NVCC_EXECUTABLE} -arch=sm_${FENCELINT_GPU_ARCHITECTURE} -std=c++17
  -Werror=all-warnings -I${library_dir})

function(spoil input output right wrong)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -DRIGHT=${right} -DWRONG=${wrong}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/WrongRewrite.cmake
    DEPENDS ${input} cmake/WrongRewrite.cmake
    VERBATIM)
endfunction()

# Mistakes that a person could make: taking atomicInc for an addition, and dropping each acquire.
spoil(${rewritten_dir}/programs/counting.cu ${wrong_source} fetch_inc fetch_add)
spoil(${rewritten_dir}/tightened/programs/synchronization.cu ${overtightened_source}
  scoped::acquire scoped::relaxed)

# compile_kernels(VERSION SOURCE [FLAGS...]) builds kernels/VERSION/STEM.fatbin, and adds it to
# `fatbins`.
function(compile_kernels version source)
  cmake_path(GET source STEM stem)
  set(fatbin ${kernel_dir}/${version}/${stem}.fatbin)
  add_custom_command(OUTPUT ${fatbin}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${kernel_dir}/${version}
    COMMAND ${nvcc} ${ARGN} -fatbin ${source} -o ${fatbin}
    DEPENDS ${source} ${library_headers} ${test_headers}
    VERBATIM)
  set(fatbins ${fatbins} ${fatbin} PARENT_SCOPE)
endfunction()

foreach(program IN LISTS programs)
  compile_kernels(before ${program_dir}/${program}.cu)
  compile_kernels(after ${rewritten_dir}/programs/${program}.cu)
  compile_kernels(tightened ${rewritten_dir}/tightened/programs/${program}.cu)
endforeach()
foreach(fault IN LISTS faults)
  compile_kernels(faulty ${fault_dir}/${fault}.cu)
  compile_kernels(repaired ${rewritten_dir}/faults/${fault}.cu)
endforeach()
compile_kernels(wrong ${wrong_source})
compile_kernels(overtightened ${overtightened_source})
# The library with this GPU's instructions, and with those of older ones.
foreach(stem matrix litmus)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/library/${stem}.cu)
  compile_kernels(native ${source})
  compile_kernels(sm70 ${source} -DSCOPED_FALLBACK_ARCH=700)
  compile_kernels(sm50 ${source} -DSCOPED_FALLBACK_ARCH=500)
endforeach()
compile_kernels(generic ${CMAKE_CURRENT_SOURCE_DIR}/library/matrix.cu -DHIDE_ADDRESS_SPACE)
compile_kernels(debug ${CMAKE_CURRENT_SOURCE_DIR}/library/debug.cu -DSCOPED_DEBUG)
add_custom_target(integration-kernels ALL DEPENDS ${fatbins})

if(TARGET fencelint)
  include(cmake/Rewrite.cmake)
  add_dependencies(integration-kernels integration-rewritten)
endif()

add_compile_options(-Wall -Wextra $<$<BOOL:${FENCELINT_WERROR}>:-Werror>)

add_executable(integration-sources-test host/SourcesTest.cpp)
target_link_libraries(integration-sources-test PRIVATE GTest::gtest_main)
target_compile_definitions(integration-sources-test PRIVATE
  FENCELINT_PROGRAM_DIR="${program_dir}"
  FENCELINT_REWRITTEN_DIR="${rewritten_dir}")
gtest_discover_tests(integration-sources-test DISCOVERY_MODE PRE_TEST)

add_library(integration-matrix STATIC library/History.cpp library/Reference.cpp library/Trials.cpp)
target_link_libraries(integration-matrix PUBLIC CUDA::toolkit GTest::gtest)
# Checking millions of steps is too slow without it.
target_compile_options(integration-matrix PRIVATE -O2)

if(TARGET fencelint)
  add_executable(integration-cpu-test library/CpuTest.cpp)
  target_link_libraries(integration-cpu-test PRIVATE integration-matrix scoped GTest::gtest_main)
  target_compile_options(integration-cpu-test PRIVATE -O1 -fsanitize=thread)
  target_link_options(integration-cpu-test PRIVATE -fsanitize=thread)
  gtest_discover_tests(integration-cpu-test DISCOVERY_MODE PRE_TEST)

  # A program of its own, because SCOPED_DEBUG has to be the same throughout one.
  add_executable(integration-cpu-debug-test library/CpuDebugTest.cpp)
  target_link_libraries(integration-cpu-debug-test PRIVATE scoped GTest::gtest_main)
  gtest_discover_tests(integration-cpu-debug-test DISCOVERY_MODE PRE_TEST)
endif()

add_custom_command(OUTPUT tally.o
  COMMAND ${nvcc} -O2 -Xcompiler=-fPIC -c ${CMAKE_CURRENT_SOURCE_DIR}/library/tally.cu -o tally.o
  DEPENDS library/tally.cu ${library_headers} ${test_headers}
  VERBATIM)

add_executable(integration-gpu-test
  host/Applications.cpp host/Gpu.cpp host/LibraryTest.cpp host/MigrationTest.cpp host/Overloads.cpp
  host/RepairTest.cpp host/TighteningTest.cpp ${CMAKE_CURRENT_BINARY_DIR}/tally.o)
target_link_libraries(integration-gpu-test PRIVATE
  integration-matrix CUDA::cudart_static GTest::gtest_main)
target_compile_definitions(integration-gpu-test PRIVATE
  FENCELINT_GPU_ARCHITECTURE=${FENCELINT_GPU_ARCHITECTURE}
  FENCELINT_KERNEL_DIR="${kernel_dir}"
  FENCELINT_REQUIRE_GPU=$<BOOL:${FENCELINT_REQUIRE_GPU}>)
gtest_discover_tests(integration-gpu-test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  PROPERTIES LABELS gpu)

if(FENCELINT_REQUIRE_GPU)
  find_program(FENCELINT_COMPUTE_SANITIZER compute-sanitizer HINTS ${CUDAToolkit_BIN_DIR} REQUIRED)
  # These race or trap on purpose, and a sanitizer changes how that ends, or they only repeat.
  set(unsanitized *GoesWrongAsWritten*:*Stress*:Debug.Traps*)
  # In shared memory an atomic store is an ordinary instruction, which racecheck takes for a race.
  set(also_for_racecheck :*DoesNotTear*shared)
  foreach(tool memcheck racecheck synccheck initcheck)
    add_test(NAME Sanitizer.${tool} COMMAND ${FENCELINT_COMPUTE_SANITIZER}
      --tool ${tool} --error-exitcode 1 $<TARGET_FILE:integration-gpu-test>
      --gtest_filter=-${unsanitized}${also_for_${tool}})
    set_tests_properties(Sanitizer.${tool} PROPERTIES LABELS sanitizer)
  endforeach()
endif()
