// What `migrate` writes still compiles, wherever the text is included.

#include "test/gate/Gate.h"

namespace fencelint::test {
namespace {

using TrialParse = Command;

/// Compiles only for as long as the library is not included.
const std::string rejectsLibrary = "#ifdef _SCOPED_ATOMIC_H_INCLUDED\n#error clash\n#endif\n";
const std::string sharedHeader =
    "#pragma once\n#ifdef __CUDACC__\n"
    "__device__ inline void count(int *a) { atomicAdd(a, 1); }\n#endif\n";

TEST_F(TrialParse, AHostFileHasASayWithOrWithoutADatabase) {
  write("count.h", sharedHeader);
  write("a.cu", "#include \"count.h\"\n");
  write("host.cpp", "#include \"count.h\"\nint scoped;\n");
  std::string reason = "not rewritten: host.cpp would no longer compile: redefinition of 'scoped'";
  EXPECT_THAT(exits(1, {"migrate"}), HasSubstr(reason));
  describe({"nvcc -c a.cu", "c++ -c host.cpp"});
  EXPECT_THAT(exits(1, {"migrate", "count.h"}), HasSubstr(reason));
  EXPECT_EQ(read("count.h"), sharedHeader);
}

TEST_F(TrialParse, AHostFileOutsideThePathsHasASayToo) {
  write("include/count.h", sharedHeader);
  write("src/host.cpp", "#include \"count.h\"\nint scoped;\n");
  EXPECT_THAT(exits(1, {"migrate", "include"}), HasSubstr("src/host.cpp would no longer compile"));
  EXPECT_EQ(read("include/count.h"), sharedHeader);
}

TEST_F(TrialParse, SoHasAUnitOutsideThemThatIncludesAFileIndirectly) {
  std::string generic = "template <class T> __device__ void count(T *p) { atomicAdd(p, 1); }\n"
                        "__global__ void small(int *p) { count(p); }\n";
  write("lib/count.cu", generic);
  write("app/all.cuh", "#include \"../lib/count.cu\"\n");
  write("app/main.cu", "__device__ void atomicAdd(long long *, int) {}\n#include \"all.cuh\"\n"
                       "__global__ void large(long long *p) { count(p); }\n");
  EXPECT_THAT(exits(1, {"migrate", "lib"}), HasSubstr("disagree"));
  describe({"nvcc -c lib/count.cu", "nvcc -c app/main.cu"});
  EXPECT_THAT(exits(1, {"migrate", "lib/count.cu"}), HasSubstr("disagree"));
  EXPECT_EQ(read("lib/count.cu"), generic);
}

TEST_F(TrialParse, AHostFileThatWasBrokenBeforeStopsNothing) {
  write("count.h", sharedHeader);
  write("a.cu", "#include \"count.h\"\n");
  write("host.cpp", "#include \"count.h\"\nUnknown u;\n");
  EXPECT_THAT(exits(0, {"migrate"}), HasSubstr("rewrote 1 call"));
}

TEST_F(TrialParse, EveryPassHasASayAndOtherFilesAreStillWritten) {
  std::string oldTarget = "#if __CUDA_ARCH__ == 800\n" + rejectsLibrary + "#endif\n" + legacy;
  std::string hostPass = "#ifndef __CUDA_ARCH__\n" + rejectsLibrary + "#endif\n" + legacy;
  write("a.cu", oldTarget);
  write("b.cu", hostPass);
  write("c.cu", legacy);
  EXPECT_THAT(exits(1, {"migrate", "--", "-gencode=arch=compute_80,code=sm_80",
                        "-gencode=arch=compute_90,code=sm_90"}),
              HasSubstr("rewrote 1 call in 1 file\n  c.cu\n"));
  EXPECT_EQ(read("a.cu"), oldTarget);
  EXPECT_EQ(read("b.cu"), hostPass);
}

TEST_F(TrialParse, OnlyTheEditAtFaultIsDropped) {
  write("a.cu",
        "#pragma GCC poison fetch_or\n"
        "__global__ void k(int *a) { atomicAdd(a, 1); atomicOr(a, 1); atomicSub(a, 1); }\n");
  write("a.cu", "#include <scoped/atomic.h>\n" + read("a.cu"));
  EXPECT_THAT(exits(1, {"migrate"}), HasSubstr("rewrote 2 calls"));
  EXPECT_THAT(read("a.cu"), HasSubstr(" atomicOr(a, 1); "));
}

TEST_F(TrialParse, RepairsAndTighteningsAreTriedToo) {
  for (auto [grade, fence] : {std::pair{"--repair", ""}, {"--tighten", "__threadfence();"}}) {
    std::string text = rejectsLibrary + handOff(fence);
    write("a.cu", text);
    EXPECT_THAT(exits(1, {"migrate", grade, "--checks=-fencelint-legacy-*"}),
                HasSubstr("not changed: a.cu would no longer compile: clash"));
    EXPECT_EQ(read("a.cu"), text);
  }
}

TEST_F(TrialParse, VerifyHasNvccCompileTheRepairs) {
  std::string text = "#ifndef __clang__\n" + rejectsLibrary + "#endif\n" + handOff("");
  Words arguments = {"migrate", "--repair", "--verify", "--checks=-fencelint-legacy-*"};
  write("a.cu", text);
  EXPECT_THAT(exits(2, arguments), HasSubstr("could not be compiled"));
  EXPECT_EQ(read("a.cu"), text);
  write("a.cu", handOff(""));
  EXPECT_THAT(exits(0, arguments), HasSubstr("repairs and tightenings compile in 1 file"));
}

} // namespace
} // namespace fencelint::test
