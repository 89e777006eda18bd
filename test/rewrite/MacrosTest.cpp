#include "test/rewrite/Migration.h"

namespace fencelint::test {
namespace {

using Macros = Migration;

TEST_F(Macros, BodiesAndArgumentsAreEditedOnce) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
-#define ADD(target, n) atomicAdd(&(target), (n))
+#define ADD(target, n) scoped::atomic_ref(target, scoped::device).fetch_add((n), scoped::relaxed)
-#define BUMP(p) atomicAdd(p, 1)
+#define BUMP(p) scoped::atomic_ref(*(p), scoped::device).fetch_add(1, scoped::relaxed)
-#define NTH(i) atomicAdd(a + i, 1)
+#define NTH(i) scoped::atomic_ref(*(a + i), scoped::device).fetch_add(1, scoped::relaxed)
-#define LOOSE(x) atomicAdd(&x, 1)
+#define LOOSE(x) scoped::atomic_ref(*(&x), scoped::device).fetch_add(1, scoped::relaxed)
-#define SWAP(...) atomicCAS(a, __VA_ARGS__)
+#define SWAP(...) scoped::atomic_cas(a, __VA_ARGS__, scoped::relaxed, scoped::device)
#define PUBLISH \
-  __threadfence(); \
+  scoped::atomic_thread_fence(scoped::seq_cst, scoped::device); \
-  atomicExch(a, \
-             1)
+  scoped::atomic_ref(*a, scoped::device).exchange( \
+             1, scoped::relaxed)
#define TWICE(statement) statement; statement
#define SECOND a + 1
#define AT(i) a[i]
__global__ void k(int *a, float *f) {
  ADD(a[0], 1); ADD(f[1], 2);
  BUMP(a); BUMP(f + 1);
  NTH(1); NTH(2 - 1);
  LOOSE(a[1]); LOOSE(a[1] + 1);
  SWAP(0, 1);
  PUBLISH;
-  TWICE(atomicSub(a + 2, 1));
+  TWICE(scoped::atomic_ref(a[2], scoped::device).fetch_sub(1, scoped::relaxed));
-  atomicSub(SECOND, 1);
+  scoped::atomic_ref(*(SECOND), scoped::device).fetch_sub(1, scoped::relaxed);
-  atomicSub(&AT(3), 1);
+  scoped::atomic_ref(*(&AT(3)), scoped::device).fetch_sub(1, scoped::relaxed);
}
)");
  expectVerifiedMigration();
}

TEST_F(Macros, WhatAnEditWouldChangeIsLeft) {
  given("a.cu", R"(
#include <cassert>
struct Own {};
__device__ void atomicMax(Own *, int);
#define EITHER(p) atomicMax(p, 1) // left: disagree
#define PASTE(op) atomic##op(a, 1) // left: token pasting
#define ALIAS atomicAdd // left: separates the name from its arguments
#define FORWARD(...) atomicAdd(__VA_ARGS__) // left: separates the name from its arguments
#define UNUSED(p) atomicAdd(p, 1) // left: never expanded
#define CALL(f) f(a, 1)
#define BOTH a, 1
#define DROP(x)
__global__ void k(int *a, Own *own) {
  EITHER(a); EITHER(own); PASTE(Or); ALIAS(a, 1); FORWARD(a, 1);
  assert(atomicAdd(a, 1) < 9); // left: into a string
  CALL(atomicSub); // left: separates the name from its arguments
  atomicAdd(BOTH); // left: separates the name from its arguments
  DROP(atomicAdd(a, 1)); // left: an argument that a macro drops
}
)");
  expectMigration();
}

TEST_F(Macros, OurWordsAreNeverSubstituted) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
#define COUNT(device) atomicAdd(a + device, 1) // left: a parameter of this macro
#define SYNC(grid, block) __threadfence_block() // left: a parameter of this macro
#define SET(exchange) atomicExch(a, exchange) // left: a parameter of this macro
-#define OTHER(block) atomicAdd(a, block)
+#define OTHER(block) scoped::atomic_ref(*a, scoped::device).fetch_add(block, scoped::relaxed)
-#define NO_PARAMETERS (device) = atomicOr(a, 1)
+#define NO_PARAMETERS (device) = scoped::atomic_ref(*a, scoped::device).fetch_or(1, scoped::relaxed)
#define system 2
#define fetch_sub(x) x
#define relaxed(x) x
__global__ void k(int *a, int device) {
  COUNT(1); SYNC(1, 2); SET(3); OTHER(4); NO_PARAMETERS;
  __threadfence_system(); // left: defined as a macro
  atomicSub(a, 1); // left: defined as a macro
}
)");
  expectVerifiedMigration();
}

TEST_F(Macros, AProjectsMacroOfALegacyNameIsNotCudas) {
  given("a.cu", R"(
#define atomicAdd(p, v) (*(p) += (v))
__global__ void k(int *a) { atomicAdd(a, 1); }
)");
  expectMigration();
}

TEST_F(Macros, AnExpansionInAThirdPartyHeaderIsNotGuessedAt) {
  given("vendor/hook.h", "__device__ inline void hook(int *p) { ON_HOOK(p); }\n");
  given("a.cu", R"(
#define ON_HOOK(p) atomicAdd(p, 1) // left: not analysed
#include <hook.h>
__global__ void k(int *a) { ON_HOOK(a); }
)");
  expectMigration({"--", "-isystem", "vendor"});
}

TEST_F(Macros, TheGroupingStaysWhateverAnotherBuildExpandsThemTo) {
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
#define CELL threadIdx.x
-#define BUMP(x) atomicAdd(&x, 1)
+#define BUMP(x) scoped::atomic_ref(*(&x), scoped::device).fetch_add(1, scoped::relaxed)
__global__ void k(int *a) {
  BUMP(a[0]);
-  atomicAdd(a + CELL, 1);
+  scoped::atomic_ref(*(a + CELL), scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd(a + 2 * CELL * 2, 1);
+  scoped::atomic_ref(*(a + 2 * CELL * 2), scoped::device).fetch_add(1, scoped::relaxed);
-  atomicAdd(a + (CELL), 1);
+  scoped::atomic_ref(a[(CELL)], scoped::device).fetch_add(1, scoped::relaxed);
}
)");
  expectMigration();
}

TEST_F(Macros, AWordOfTheFixThatAnotherBranchDefinesLeavesTheCall) {
  given("a.cu", R"(
#ifdef PORTABLE
#define atomic_cas(p, old, value) (*(p) = (value))
#define block 0
#endif
__global__ void k(int *a) {
  atomicCAS(a, 0, 1); // left: defined as a macro
  atomicAdd_block(a, 1); // left: defined as a macro
}
)");
  expectMigration();
}

TEST_F(Macros, ANameThatAnyBranchOfTheProjectDefinesIsLeft) {
  given("cpu/shim.h", "#define atomicOr(p, v) (*(p) |= (v))\n");
  given("a.cu", R"(
+#include <scoped/atomic.h>
+
#ifdef CPU_ONLY
#define atomicAdd(p, v) (*(p) += (v))
#endif
__global__ void k(int *a) {
  atomicAdd(a, 1); // left: the project defines this name as a macro
  atomicOr(a, 1); // left: the project defines this name as a macro
-  atomicSub(a, 1);
+  scoped::atomic_ref(*a, scoped::device).fetch_sub(1, scoped::relaxed);
}
)");
  expectMigration();
}

} // namespace
} // namespace fencelint::test
