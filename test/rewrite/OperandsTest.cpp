#include "test/rewrite/Migration.h"

namespace fencelint::test {
namespace {

using Operands = Migration;

TEST_F(Operands, PointersBecomeTheirObjects) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
struct S { int n; int *q; __device__ int *get() { return q; } };
struct Handle { int *q; __device__ int *operator&() { return q; } };
struct __attribute__((packed, aligned(4))) Packed { int n; };
__global__ void k(int *a, int *b, S *s, Handle h, Packed *packed, float *f, int i) {
-  atomicAdd(&a[i], 1);
+  scoped::atomic_ref(a[i], scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd(&(s->n), 1);
+  scoped::atomic_ref(s->n, scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd((&*a), 1);
+  scoped::atomic_ref(*a, scoped::device).fetch_add(1, scoped::relaxed);
-  ::atomicAdd(a, 1);
+  scoped::atomic_ref(*a, scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd(a + i, 1);
+  scoped::atomic_ref(a[i], scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd((a) + (i & 3), 1);
+  scoped::atomic_ref(a[i & 3], scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd((i ? a : b) + 1, 1);
+  scoped::atomic_ref((i ? a : b)[1], scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd(s->get() + 2 * i, 1);
+  scoped::atomic_ref(s->get()[2 * i], scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd(a + i + 1, 1);
+  scoped::atomic_ref(*(a + i + 1), scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd(a - i, 1);
+  scoped::atomic_ref(*(a - i), scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd(i ? a : b, 1);
+  scoped::atomic_ref(*(i ? a : b), scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd((++i, a), 1);
+  scoped::atomic_ref(*(++i, a), scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd(b++, 1);
+  scoped::atomic_ref(*b++, scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd((int *)f, 1);
+  scoped::atomic_ref(*(int *)f, scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd((int *)f + i, 1);
+  scoped::atomic_ref(*((int *)f + i), scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd(a + [] { return 1; }(), 1);
+  scoped::atomic_ref(*(a + [] { return 1; }()), scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd(&h, 1);
+  scoped::atomic_ref(*&h, scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd(&packed->n, 1);
+  scoped::atomic_ref(*&packed->n, scoped::device).fetch_add(1, scoped::relaxed);
}
)");
  expectVerifiedMigration();
}

TEST_F(Operands, ConversionsAndResultsAreKept) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
struct Amount { __device__ operator int() const { return 3; } };
struct Member {
  int *p;
-  int v = atomicAdd(p, 1);
+  int v = scoped::atomic_ref(*p, scoped::device).fetch_add(1, scoped::relaxed);
};
__global__ void k(int *a, unsigned *u, float *f, double d) {
-  f[1] = atomicMin(u, -1) / 2;
+  f[1] = scoped::atomic_ref(*u, scoped::device).fetch_min(-1, scoped::relaxed) / 2;
-  atomicAdd(a, d);
+  scoped::atomic_ref(*a, scoped::device).fetch_add(d, scoped::relaxed);
-  atomicAdd(f, Amount());
+  scoped::atomic_ref(*f, scoped::device).fetch_add(Amount(), scoped::relaxed);
-  atomicExch(a, {});
+  scoped::atomic_ref(*a, scoped::device).exchange({}, scoped::relaxed);
-  atomicOr(a + atomicInc(u, 7), atomicSub(a, 1));
+  scoped::atomic_ref(a[scoped::atomic_ref(*u, scoped::device).fetch_inc(7, scoped::relaxed)], scoped::device).fetch_or(scoped::atomic_ref(*a, scoped::device).fetch_sub(1, scoped::relaxed), scoped::relaxed);
  a[2] = Member{a}.v;
}
)");
  expectVerifiedMigration();
}

TEST_F(Operands, EvaluationOrderIsKept) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
__device__ __noinline__ int next(int *a) { return ++a[9]; }
__device__ int advance(int &i) { return ++i; }
__global__ void one_value(int *a, int i) {
-  atomicAdd(a + next(a), next(a));
+  scoped::atomic_ref(a[next(a)], scoped::device).fetch_add(next(a), scoped::relaxed);
-  atomicCAS(a + next(a), -1, next(a));
+  scoped::atomic_cas(a + next(a), -1, next(a), scoped::relaxed, scoped::device);
}
__global__ void loads(int *parent, int *src, int *dst, int e) {
-  atomicCAS(&parent[src[e]], src[e], dst[e]);
+  scoped::atomic_cas(&parent[src[e]], src[e], dst[e], scoped::relaxed, scoped::device);
}
__global__ void effects(int *a, int *index, float *f, int i, int old) {
-  atomicCAS(a + next(a), a[9], next(a));
+  scoped::atomic_cas(a + next(a), a[9], next(a), scoped::relaxed, scoped::device);
-  atomicCAS(a + index[i], old, __float_as_int(f[i]));
+  scoped::atomic_cas(a + index[i], old, __float_as_int(f[i]), scoped::relaxed, scoped::device);
-  atomicCAS(a + i++, i, old);
+  scoped::atomic_cas(a + i++, i, old, scoped::relaxed, scoped::device);
-  atomicCAS(a + i, old, advance(i));
+  scoped::atomic_cas(a + i, old, advance(i), scoped::relaxed, scoped::device);
-  atomicCAS(a + i, [&] { return ++i; }(), old);
+  scoped::atomic_cas(a + i, [&] { return ++i; }(), old, scoped::relaxed, scoped::device);
-  atomicCAS_block(a + i, old, advance(i));
+  scoped::atomic_cas(a + i, old, advance(i), scoped::relaxed, scoped::block);
}
)");
  expectVerifiedMigration();
}

TEST_F(Operands, SixteenByteValuesKeepTheirMachineCode) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
struct alignas(16) Pair { long long key, value; };
struct alignas(16) Padded { int key; long long value; };
template <class T> __global__ void k(T *table, T *in, int *slot, int e) {
-  in[2] = atomicCAS(&table[slot[e]], in[e], in[e + 1]);
+  in[2] = scoped::atomic_cas(&table[slot[e]], in[e], in[e + 1], scoped::relaxed, scoped::device);
-  in[3] = atomicExch(&table[slot[e]], in[e]);
+  in[3] = scoped::atomic_ref(table[slot[e]], scoped::device).exchange(in[e], scoped::relaxed);
}
template __global__ void k(Pair *, Pair *, int *, int);
template __global__ void k(Padded *, Padded *, int *, int);
)");
  expectVerifiedMigration({"--", "-arch=sm_90"});
}

TEST_F(Operands, CommentsAndLayoutAreKept) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
__global__ void k(int *a) {
-  atomicAdd( &a[1], 1 );
+  scoped::atomic_ref( a[1], scoped::device ).fetch_add( 1, scoped::relaxed );
-  __threadfence( );
+  scoped::atomic_thread_fence( scoped::seq_cst, scoped::device );
-  atomicAdd(/*address=*/&a[1], /*val=*/2 /* two */);
+  scoped::atomic_ref(/*address=*/a[1], scoped::device).fetch_add(/*val=*/2 /* two */, scoped::relaxed);
-  atomicCAS(a,  // the lock
+  scoped::atomic_cas(a,  // the lock
            0,  // free
-            1   // taken
+            1, scoped::relaxed, scoped::device   // taken
  );
-  atomicAdd(a // first
-            , 1);
+  scoped::atomic_ref(*a // first
+            , scoped::device).fetch_add(1, scoped::relaxed);
-  if (*a) __threadfence(); else::__threadfence_block();
+  if (*a) scoped::atomic_thread_fence(scoped::seq_cst, scoped::device); else scoped::atomic_thread_fence(scoped::seq_cst, scoped::block);
}
)");
  expectMigration();
}

TEST_F(Operands, OtherUsesAreLeftWithAReason) {
  given("a.cu", R"(
struct Fancy { int *p; __device__ operator int *() const { return p; } };
struct alignas(16) Wide { long long low, high; };
__global__ void k(int *a, Fancy fancy, Wide *w) {
  atomicAdd(fancy, 1); // left: converted to the pointer type
  atomicAdd({a}, 1); // left: converted to the pointer type
  int (*add)(int *, int) = atomicAdd; // left: not called directly
  (atomicAdd)(a, 1); // left: not called directly
  atomicExch<Wide>(w, w[1]); // left: explicit template arguments
  atomicAdd(a, // left: separates the name from its arguments
#ifdef TWO
            2
#else
            1
#endif
  );
}
)");
  expectMigration();
}

TEST_F(Operands, Cxx14NeedsNoDeductionGuide) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
__global__ void k(int *a) {
-  atomicAdd(a, 1);
+  scoped::make_atomic_ref(*a, scoped::device).fetch_add(1, scoped::relaxed);
}
)");
  expectVerifiedMigration({"--", "-std=c++14"});
}

} // namespace
} // namespace fencelint::test
