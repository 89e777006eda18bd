#include "test/rewrite/Migration.h"

namespace fencelint::test {
namespace {

using Names = Migration;

TEST_F(Names, OnlyCudasDeclarationsCount) {
  given("device_functions.cuh", R"(
struct Complex { float re, im; };
__device__ inline void atomicAdd(Complex *p, Complex v) { p->re += v.re; }
)");
  given("a.cu", R"(
#include "device_functions.cuh"
+#include <scoped/atomic.h>
namespace own { __device__ int atomicSub(int *p, int v) { return *p - v; } }
namespace borrowed { using ::atomicOr; }
struct Tally {
  __device__ int atomicMin(int *p, int v) { return v; }
  __device__ int low(int *p) { return atomicMin(p, 1); }
};
// atomicAdd(p, 1) in a comment
__global__ void k(int *a, Complex *c, Tally t, const char **text) {
  atomicAdd(c, c[1]);
  own::atomicSub(a, t.atomicMin(a, 1));
  auto atomicXor = [](int *, int) {};
  atomicXor(a, 1);
  *text = "atomicAdd(p, 1) failed";
-  borrowed::atomicOr(a, 1);
+  scoped::atomic_ref(*a, scoped::device).fetch_or(1, scoped::relaxed);
}
)");
  expectMigration();
}

TEST_F(Names, AreQualifiedFurtherOnlyWhereHidden) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
namespace app {
namespace scoped {}
-__device__ void nested() { __threadfence(); }
+__device__ void nested() { ::scoped::atomic_thread_fence(::scoped::seq_cst, ::scoped::device); }
}
struct Base { struct scoped; };
struct Derived : Base { __device__ void member(int); };
__device__ void Derived::member(int i) {
-  switch (i) { default:__threadfence(); }
+  switch (i) { default: ::scoped::atomic_thread_fence(::scoped::seq_cst, ::scoped::device); }
}
-template <class scoped> __device__ void parameter() { __threadfence(); }
+template <class scoped> __device__ void parameter() { ::scoped::atomic_thread_fence(::scoped::seq_cst, ::scoped::device); }
__device__ void local() {
  using scoped = int;
-  __threadfence();
+  ::scoped::atomic_thread_fence(::scoped::seq_cst, ::scoped::device);
}
__global__ void k(int scoped) {
-  __threadfence();
+  scoped::atomic_thread_fence(scoped::seq_cst, scoped::device);
  app::nested(); Derived().member(scoped); parameter<int>(); local();
}
)");
  expectVerifiedMigration();
}

TEST_F(Names, AGlobalOfTheLibrarysNameStopsTheRewrite) {
  given("type.cu", R"(
struct scoped {};
__global__ void k() { __threadfence(); } // left: would clash
)");
  given("member.cu", R"(
namespace scoped { struct device; }
__global__ void k() { __threadfence(); } // left: would clash
)");
  expectMigration();
}

TEST_F(Names, NolintAndChecksLeaveCallsInSilence) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
__global__ void k(int *a) {
  atomicAdd(a, 1); // NOLINT
  // NOLINTNEXTLINE(fencelint-legacy-atomic)
  atomicAdd(a, 2);
  // NOLINTBEGIN(fencelint-*)
  atomicAdd(a, 3);
  // NOLINTEND(fencelint-*)
-  atomicAdd(a, 4); // NOLINT(another-check)
+  scoped::atomic_ref(*a, scoped::device).fetch_add(4, scoped::relaxed); // NOLINT(another-check)
  __threadfence();
}
)");
  EXPECT_THAT(expectMigration({"--checks=-fencelint-legacy-fence"}),
              testing::HasSubstr("left 4: NOLINT or --checks"));
}

} // namespace
} // namespace fencelint::test
