// Calls that are CUDA's in this build, in projects that have functions of the same names.

#include "test/rewrite/Migration.h"

namespace fencelint::test {
namespace {

using Overloads = Migration;

TEST_F(Overloads, ACallStaysIfABuildPicksItsType) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
struct Pair { float a, b; };
__device__ void atomicAdd(Pair *p, Pair v);
#ifdef PAIRS
typedef Pair Item;
#define CELL Pair
#else
typedef int Item;
#define CELL int
#endif
typedef unsigned Count;
struct Table { Item *items; };
struct Tally { Count *counts; };
#define BUMP(p, v) atomicAdd(p, v) // left: project's own function
template <class T> __device__ void add(T *p, T v) { atomicAdd(p, v); } // left: project's own function
__global__ void k(Item *sum, CELL *cell, SET *set, Table table, Tally tally, int *n) {
  atomicAdd(sum, sum[1]); // left: project's own function
  atomicAdd(cell + 1, *cell); // left: project's own function
  atomicAdd(set, set[1]); // left: project's own function
  atomicAdd(&table.items[2], *sum); // left: project's own function
  atomicAdd((Item *)n, *sum); // left: project's own function
  auto alias = sum;
  atomicAdd(alias, *sum); // left: project's own function
  add(n, 1);
  BUMP(n, 1);
-  atomicAdd(&tally.counts[2], 1);
+  scoped::atomic_ref(tally.counts[2], scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd((int *)sum, 1);
+  scoped::atomic_ref(*(int *)sum, scoped::device).fetch_add(1, scoped::relaxed);
-  atomicMax(sum, 1);
+  scoped::atomic_ref(*sum, scoped::device).fetch_max(1, scoped::relaxed);
}
)");
  expectMigration({"--", "-DSET=int"});
}

TEST_F(Overloads, ACallStaysIfAnotherBuildHasAFunctionForItsType) {
  given("ordered.inc", "namespace solver { __device__ float atomicAdd(float *p, float v); }\n");
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
#ifdef DETERMINISTIC
#include "ordered.inc"
template <class T> __device__ int atomicExch(T *p, T v);
#endif
namespace solver {
__global__ void k(float *f, int *n) {
  atomicAdd(f, 1.f); // left: project's own function
  atomicExch(n, 1); // left: project's own function
-  atomicAdd(n, 1);
+  scoped::atomic_ref(*n, scoped::device).fetch_add(1, scoped::relaxed);
}
}
)");
  expectMigration();
}

TEST_F(Overloads, ATypeIsFollowedThroughAccessorsAndChoices) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
#ifdef __CUDA_ARCH__
__device__ long atomicOr(long *p, long v);
#endif
__device__ int atomicAdd(int *p, double scaled);
#ifdef WIDE
typedef long Word;
typedef double Value;
#else
typedef int Word;
typedef int Value;
#endif
template <class T> struct List {
  T *items;
  __device__ T &operator[](int i) { return items[i]; }
  __device__ T *front() { return items; }
  __device__ void merge(List &other) { atomicOr(other.items, 1); } // left: project's own function
};
struct Pool {
  __device__ int *get(int);
  __device__ long *get(long);
};
__global__ void k(List<int> fixed, List<Word> chosen, int *n, Value value, Pool pool, Word key) {
  chosen.merge(chosen);
  atomicOr(pool.get(key), 1); // left: project's own function
  auto [bound] = chosen;
  atomicOr(bound, 1); // left: project's own function
  atomicOr(&chosen[1], 1); // left: project's own function
  atomicAdd(n, value); // left: project's own function
-  atomicOr(&fixed[1], 1);
+  scoped::atomic_ref(fixed[1], scoped::device).fetch_or(1, scoped::relaxed);
-  atomicAdd(*n ? n : fixed.front(), 2 * *n);
+  scoped::atomic_ref(*(*n ? n : fixed.front()), scoped::device).fetch_add(2 * *n, scoped::relaxed);
}
)");
  expectMigration({"--checks=fencelint-legacy-*"});
}

TEST_F(Overloads, TheHostPassHasASayWhereALibraryHasOne) {
  given("vendor/cpu.h", "inline long atomicAdd(long *p, long v) { return *p += v; }\n");
  given("a.cu", R"(
#include <cpu.h>
#ifdef __CUDA_ARCH__
typedef int Count;
#else
typedef long Count;
#endif
__host__ __device__ void bump(Count *n) { atomicAdd(n, 1); } // left: disagree
)");
  expectMigration({"--", "-isystem", "vendor"});
}

TEST_F(Overloads, TheHostPassHasASayInAFunctionThatTheHostRuns) {
  given("vendor/base.h", R"(
struct Base {
#ifndef __CUDA_ARCH__
  int atomicAdd(int *p, int v) { return *p += v; }
#endif
};
)");
  given("a.cu", R"(
#include <base.h>
struct Tally : Base {
  __host__ __device__ void bump(int *n) { atomicAdd(n, 1); } // left: disagree
};
)");
  expectMigration({"--", "-isystem", "vendor"});
}

TEST_F(Overloads, AStandInForAnOldTargetHoldsNothingUp) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
#ifdef WIDE
typedef double Real;
#else
typedef float Real;
#endif
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *p, double v);
#endif
__global__ void k(Real *sum) {
-  atomicAdd(sum, 1);
+  scoped::atomic_ref(*sum, scoped::device).fetch_add(1, scoped::relaxed);
}
)");
  expectMigration();
}

} // namespace
} // namespace fencelint::test
