#include "test/rewrite/Migration.h"

namespace fencelint::test {
namespace {

using Templates = Migration;

TEST_F(Templates, AreEditedWhereEveryInstantiationAgrees) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
template <class T> struct Counter {
  T *slots;
-  __device__ T add(int i) { return atomicAdd(slots + i, 1); }
+  __device__ T add(int i) { return scoped::atomic_ref(slots[i], scoped::device).fetch_add(1, scoped::relaxed); }
};
struct Cursor { int *p; __device__ int *operator+(int i) { return p + 2 * i; } };
template <class P> __device__ void second(P p) {
-  atomicAdd(p + 1, 1);
+  scoped::atomic_ref(*(p + 1), scoped::device).fetch_add(1, scoped::relaxed);
}
template <class T> __device__ void unused(T *p, unsigned *count, T v) {
-  atomicAdd(count, v);
+  scoped::atomic_ref(*count, scoped::device).fetch_add(v, scoped::relaxed);
-  __threadfence();
+  scoped::atomic_thread_fence(scoped::seq_cst, scoped::device);
  atomicAdd(p, v); // left: never instantiated
}
template <class... A> __device__ void forward(A... a) {
  atomicAdd(a...); // left: separates the name from its arguments
}
template <class T> __device__ auto tested(T *p)
  -> decltype(atomicSub(p, 1)); // left: tests whether the call is valid
template <class T> __device__ void quiet(T *p)
  noexcept(noexcept(atomicSub(p, 1))); // left: tests whether the call is valid
__global__ void k(int *a, float *f) {
  a[0] = Counter<int>{a}.add(1) + Counter<float>{f}.add(2);
  second(a); second(Cursor{a}); forward(a, 1);
-  auto generic = [](auto *p) { atomicExch(p, 1); };
+  auto generic = [](auto *p) { scoped::atomic_ref(*p, scoped::device).exchange(1, scoped::relaxed); };
  generic(a); generic(f);
}
)");
  expectVerifiedMigration();
}

TEST_F(Templates, OneTranslationUnitCanVetoAnother) {
  given("add.cuh", R"(
#pragma once
+#include <scoped/atomic.h>
+
template <class T> __device__ void add(T *p, T v) {
  atomicAdd(p, v); // left: disagree
  [](auto *q) { atomicAdd(q, *q); }(p); // left: disagree
}
template <class T> __device__ void raise(T *p) {
-  atomicMax(p, 1);
+  scoped::atomic_ref(*p, scoped::device).fetch_max(1, scoped::relaxed);
}
)");
  given("builtin.cu", R"(
#include "add.cuh"
__global__ void k(int *a) { add(a, 1); raise(a); }
)");
  given("own.cu", R"(
#include "add.cuh"
struct Pair { int x, y; };
__device__ void atomicAdd(Pair *p, Pair v) { *p = v; }
__global__ void k(Pair *p) { add(p, p[1]); }
)");
  expectMigration();
}

TEST_F(Templates, AnUnusedMemberFollowsTheMembersThatAreUsed) {
  given("queue.cu", R"(
+#include <scoped/atomic.h>
+
template <class T> struct Queue {
  T *counters;
-  __device__ T drain() { return atomicAdd(counters + 1, 1); }
+  __device__ T drain() { return scoped::atomic_ref(counters[1], scoped::device).fetch_add(1, scoped::relaxed); }
-  __device__ T fill() { return atomicAdd(counters + 2, 1); }
+  __device__ T fill() { return scoped::atomic_ref(counters[2], scoped::device).fetch_add(1, scoped::relaxed); }
  __device__ T top() { return atomicMax(counters, 1); } // left: never instantiated
  template <class U> __device__ U other(U *p) { return atomicAdd(p, 1); } // left: never instantiated
};
__global__ void take(Queue<int> queue) { queue.drain(); }
)");
  expectMigration();
}

} // namespace
} // namespace fencelint::test
