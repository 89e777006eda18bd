find_package(CUDAToolkit REQUIRED)

fencelint_test(ordering-test
  CasesTest.cpp EventsTest.cpp LimitsTest.cpp MisusedAtomicsTest.cpp Mutants.cpp MutationTest.cpp
  PluginTest.cpp RepairBlockRacesTest.cpp RepairBypassTest.cpp RepairHiddenDataTest.cpp
  RepairSafetyTest.cpp RepairTest.cpp RepairThreadsTest.cpp ReportTest.cpp SharedIncludesTest.cpp
  SharingTest.cpp TighteningCasesTest.cpp TighteningTest.cpp TwistsTest.cpp Warnings.cpp
  WholeProgramTest.cpp ../rewrite/Migration.cpp)
target_compile_definitions(ordering-test PRIVATE FENCELINT_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")
add_dependencies(ordering-test fencelint fencelint-tidy)
