#include "test/compdb/Project.h"

namespace fencelint::test {
namespace {

class Parse : public Project {
protected:
  void expectParses(llvm::StringRef text, const Words &architectures, Words flags = {}) {
    write("a.cu", text);
    CommandSource source = load(withFlags(std::move(flags)));
    command = source.inferred(path("a.cu"));
    for (const std::string &architecture : architectures)
      EXPECT_EQ(parse(source, command, architecture), "") << architecture;
  }

  CompileCommand command;
};

TEST_F(Parse, WhatNvccPredeclaresOrTolerates) {
  expectParses(R"(
    #include <cooperative_groups.h>
    struct alignas(16) Pair { long long first, second; };
    __managed__ int counter;
    __global__ void child(const __grid_constant__ int) {}
    __global__ void parent(Pair *pair, float4 *four, unsigned short *small, unsigned *word) {
      atomicExch_block(pair, atomicCAS(pair, *pair, *pair));
      atomicAdd(four, *four);
      atomicCAS(small, 0, 1);
      atomicAdd(&counter, 1);
      __threadfence_cluster();
      cooperative_groups::this_cluster().sync();
      __stcs(word, __ldlu(word) + __ldca(small));
    #ifdef __CUDACC_DEVICE_ATOMIC_BUILTINS__
      __nv_atomic_fetch_or(word, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
      __nv_atomic_thread_fence(__NV_ATOMIC_ACQUIRE);
    #endif
      child<<<1, 1>>>(0);
    }
    bool host(int n, float x) {
      register size_t most = max(size_t(1), size_t(n));
      unsigned narrowed[] = {n};
      child<<<1, 1>>>(counter);
      return isfinite(x) && min(n, 2U) < most + narrowed[0] + clock();
    }
  )",
               {"sm_90", ""}, {"-rdc=true"});
  EXPECT_EQ(build(command), "");
}

TEST_F(Parse, AnOldArchitectureLeavesRoomForAStandIn) {
  expectParses("__device__ double atomicAdd(double *, double) { return 0; }\n"
               "__device__ int __dp4a(int, int, int) { return 0; }\n",
               {"sm_50"});
}

TEST_F(Parse, NewArchitecturesHaveTheirMacros) {
  expectParses("static_assert(__CUDA_ARCH__ == 1210 && __CUDA_ARCH_FAMILY_SPECIFIC__ == 1210);",
               {"sm_121f"});
  expectParses("constexpr int built[] = {__CUDA_ARCH_LIST__};\n"
               "static_assert(built[0] == 900 && built[1] == 9900 && __CUDA_ARCH__ == 9900);",
               {"sm_990"});
}

TEST_F(Parse, NewInAKernelWithExtendedLambdas) {
  expectParses("static_assert(__CUDACC_EXTENDED_LAMBDA__); std::function<void()> callback;\n"
               "__global__ void k(int **p) { delete *p; *p = new int; }",
               {"sm_90"}, {"--extended-lambda"});
}

TEST_F(Parse, OldStandards) {
  expectParses("__global__ void k(int *p) { __stcg(p, 1); }", {"sm_90"}, {"-std=c++11"});
}

TEST_F(Parse, CubOnAnArchitectureThatTheToolkitMayHaveDropped) {
  expectParses("#include <cub/cub.cuh>\n", {"sm_60"});
}

TEST_F(Parse, TheProjectsCopyOfAToolkitHeaderWins) {
  write("vendor/cub/cub.cuh", "#define COPY 1\n");
  expectParses("#include <cub/cub.cuh>\n#include <scoped/atomic.h>\nint copy = COPY;\n", {"sm_90"},
               {"-I" + path("vendor")});
}

TEST_F(Parse, AnErrorIsStillAnError) {
  write("a.cu", "__global__ void k(char *p) { atomicCAS(p, 'a', 'b'); }");
  CommandSource source = load(withFlags({}));
  EXPECT_THAT(parse(source, source.inferred(path("a.cu")), "sm_90"),
              testing::HasSubstr("no matching function for call to 'atomicCAS'"));
}

} // namespace
} // namespace fencelint::test
