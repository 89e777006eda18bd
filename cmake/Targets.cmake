# LLVM, and the settings that every target of the tool shares.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_library(FENCELINT_CLANG_CPP clang-cpp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_library(FENCELINT_CLANG_TIDY clangTidy HINTS ${LLVM_LIBRARY_DIR} REQUIRED)

add_library(fencelint-settings INTERFACE)
target_include_directories(fencelint-settings INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(fencelint-settings SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(fencelint-settings INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${FENCELINT_WERROR}>:-Werror>)

# fencelint_library(NAME SOURCES... [LINK libraries...])
function(fencelint_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  add_library(${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC fencelint-settings ${arg_LINK} LLVM)
endfunction()

# fencelint_test(NAME SOURCES... [LINK libraries...])
function(fencelint_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINK)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE fencelint-test-support ${arg_LINK} GTest::gmock_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()
