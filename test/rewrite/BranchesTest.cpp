#include "test/rewrite/Migration.h"

namespace fencelint::test {
namespace {

using Branches = Migration;

TEST_F(Branches, InactiveOnesAreReachedOrListed) {
  given("a.cu", R"(
#include <nv/target>
+#include <scoped/atomic.h>
__global__ void k(int *a) {
#if __CUDA_ARCH__ >= 900
-  __threadfence_cluster();
+  scoped::atomic_thread_fence(scoped::seq_cst, scoped::cluster);
#else
-  __threadfence();
+  scoped::atomic_thread_fence(scoped::seq_cst, scoped::device);
#endif
  NV_IF_TARGET(NV_PROVIDES_SM_90,
-    (atomicAdd(a, 1);),
+    (scoped::atomic_ref(*a, scoped::device).fetch_add(1, scoped::relaxed);),
-    (atomicAdd(a, 2);))
+    (scoped::atomic_ref(*a, scoped::device).fetch_add(2, scoped::relaxed);))
#ifdef COUNT_MISSES
-  atomicAdd(a, 3);
+  scoped::atomic_ref(*a, scoped::device).fetch_add(3, scoped::relaxed);
#endif
#ifdef BIT_ROT
  atomicAdd(gone, 4); // left: inactive branch
#endif
#ifdef __HIP_PLATFORM_AMD__
  atomicAdd(a, 5); // left: inactive branch
#endif
#if 0
  atomicAdd(a, 6); // left: inactive branch
#endif
}
)");
  expectMigration();
}

TEST_F(Branches, OnlyBuiltArchitecturesCanVetoACall) {
  std::string fallback = R"(
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
__device__ void atomicAdd(float *p, double v) { *p += v; }
#endif
)";
  given("built/a.cu", fallback + R"(
__global__ void k(float *f) { atomicAdd(f, 1.0); } // left: disagree
)");
  expectMigration({"built", "--", "-gencode=arch=compute_75,code=sm_75",
                   "-gencode=arch=compute_90,code=sm_90"});
  EXPECT_THAT(fencelint({"migrate", "built", "--", "-arch=sm_90"}).out,
              testing::HasSubstr("rewrote 1 call in 1 file"));
}

TEST_F(Branches, SourceInAStringIsListed) {
  given("a.cpp", R"text(
const char *kernel = "__global__ void k(int *a) {\n"
                     "  atomicAdd(a, 1);\n" // left: run-time compilation
                     "}\n";
const char *message = "atomicAdd failed";
)text");
  expectMigration();
}

} // namespace
} // namespace fencelint::test
