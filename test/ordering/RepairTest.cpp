#include "test/ordering/Warnings.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint::test {
namespace {

/// Listings abbreviate the two fences that repairs insert.
std::string spelledOut(std::string listing) {
  for (auto [word, order] : {std::pair("RELEASE;", "release"), std::pair("ACQUIRE;", "acquire")})
    listing =
        llvm::join(llvm::split(listing, word), std::string("scoped::atomic_thread_fence(scoped::") +
                                                   order + ", scoped::device);");
  return listing;
}

/// The correct halves of a hand-off, for the faulty half that a listing holds.
const std::string reader = R"(__global__ void reader(int *out) {
  while (atomicAdd((int *)&flag, 0) == 0) {} // NOLINT(*legacy*)
  __threadfence(); // NOLINT(*legacy*)
  *out = data;
}
)";
const std::string writer = R"(__global__ void writer() {
  data = 1;
  __threadfence(); // NOLINT(*legacy*)
  flag = 1;
}
)";
const std::string globals = "__device__ int data;\n__device__ volatile int flag;\n";
const std::string include = "+#include <scoped/atomic.h>\n+\n";

class Repair : public Ordering {
protected:
  void add(const std::string &name, const std::string &listing) {
    given(name, spelledOut(listing));
    names.push_back(name);
  }

  /// Also checks that a second run finds and changes nothing more, and that nvcc takes the result.
  void expectRepairs(const std::string &standard = "c++17") const {
    expectMigration({"--repair", "--", "-std=" + standard});
    expectToCompile(names, standard);
  }

  Words names;
};

TEST_F(Repair, PutsFencesWhereStatementsCanStand) {
  add("bodies.cu", include + globals + reader + R"(
__global__ void bodies(int mode) {
  data = 1;
-  if (mode == 1) flag = 1;
+  if (mode == 1) { RELEASE; flag = 1; }
-  else if (mode == 2) // two
+  else if (mode == 2) { // two
+    RELEASE;
    flag = 2; // set
+  }
-  else
+  else {
+    RELEASE;
    flag = 3;
+  }
}
)");
  add("labels.cu", include + globals + reader + R"(
__global__ void labels(int mode) {
  data = 1;
  switch (mode) {
-  case 0: flag = 1; break;
+  case 0: RELEASE; flag = 1; break;
  default:
    // Done.
+    RELEASE;
    flag = 2;
  }
}
)");
  add("waits.cu", include + globals + writer + R"(
__global__ void commented(int *out) {
  while (flag == 0); /* spin */ // here
+  ACQUIRE;
  *out = data;
}
__global__ void unrolled(int *out) {
#pragma unroll 1
  while (flag == 0) {
  }
+  ACQUIRE;
  *out = data;
}
-__global__ void terse(int *out) { do {} while (!flag); *out = data; }
+__global__ void terse(int *out) { do {} while (!flag); ACQUIRE; *out = data; }
__device__ void wait() {
  for (;;)
    if (flag) return;
}
__global__ void returns(int *out) {
  wait();
+  ACQUIRE;
  *out = data;
}
)");
  add("macros.cu", include + globals + reader + R"(
#define SIGNAL() do { flag = 1; } while (0)
#define PUBLISH(value) data = value; flag = 1
__global__ void whole() {
  data = 1;
+  RELEASE;
  SIGNAL();
}
__global__ void several() {
  PUBLISH(2); // left: no release
}
)");
  expectRepairs();
}

TEST_F(Repair, KeepsLineEndsAndWritesCxx14) {
  add("crlf.cu", llvm::join(llvm::split(spelledOut(include + R"(__device__ int data, flag;
__global__ void writer() {
  data = 1;
+  RELEASE;
-  flag = /* ready */ 1;
+  scoped::make_atomic_ref(flag, scoped::device).store(/* ready */ 1, scoped::relaxed);
}
__global__ void reader(int *out) {
-  while (flag == 0) {} // spin
+  while (scoped::make_atomic_ref(flag, scoped::device).load(scoped::relaxed) == 0) {} // spin
+  ACQUIRE;
  *out = data;
}
__global__ void count(int *n) { atomicAdd(n, 1); } // NOLINT(*legacy*)
)"),
                                        '\n'),
                            "\r\n"));
  expectRepairs("c++14");
}

TEST_F(Repair, MindsTheProjectsOwnNames) {
  const std::string faulty = "__global__ void k() { data = 1; flag = 1; } // left: no release\n";
  const std::string ptxReader = R"(__global__ void reader(int *out) {
  while (flag == 0) {}
  asm volatile("membar.gl;");
  *out = data;
}
)";
  given("hidden.cu", include + globals + ptxReader + R"(namespace app {
struct scoped {};
__global__ void k() {
  data = 1;
+  ::scoped::atomic_thread_fence(::scoped::release, ::scoped::device);
  flag = 1;
}
}
)");
  given("taken.cu", globals + ptxReader + "struct scoped {};\n" + faulty);
  given("macro.cu", globals + ptxReader + "#define release 2\n" + faulty);
  given("host.cu", include + globals + ptxReader + R"(
__host__ __device__ void set(volatile int *word) { *word = 1; }
__global__ void k() {
  data = 1;
+  scoped::atomic_thread_fence(scoped::release, scoped::device);
  set(&flag);
}
)");
  expectMigration({"--repair"});
}

TEST_F(Repair, StrengthensCallsAndSparesInnocentCallers) {
  add("both.cu", include + R"(__global__ void last(int *parts, unsigned *done, int *out) {
  if (threadIdx.x != 0) return;
  parts[blockIdx.x] = 1;
-  if (atomicAdd(done, 1u) == gridDim.x - 1)
+  if (scoped::atomic_ref(*done, scoped::device).fetch_add(1u, scoped::acq_rel) == gridDim.x - 1)
    for (unsigned b = 0; b < gridDim.x; ++b) *out += parts[b];
}
)");
  add("helper.cu",
      include + R"(-template <class T> __device__ T bump(T *word) { return atomicAdd(word, 1); }
+template <class T> __device__ T bump(T *word) { return scoped::atomic_ref(*word, scoped::device).fetch_add(1, scoped::relaxed); }
__global__ void count(unsigned *hits) { bump(hits); }
__global__ void last(int *parts, unsigned *done, int *out, bool joins) {
  if (threadIdx.x != 0) return;
  parts[blockIdx.x] = 1;
  unsigned ticket = 0;
-  if (joins) ticket = bump(done);
+  if (joins) { RELEASE; ticket = bump(done); ACQUIRE; }
  if (ticket == gridDim.x - 1)
    for (unsigned b = 0; b < gridDim.x; ++b) *out += parts[b];
}
)");
  add("guard.cu", R"(#include <scoped/atomic.h>
struct Guard {
  int &lock;
  __device__ Guard(int &word) : lock(word) {
    while (scoped::atomic_ref(lock, scoped::device).exchange(1, scoped::relaxed) != 0) {}
+    ACQUIRE;
  }
-  __device__ ~Guard() { scoped::atomic_ref(lock, scoped::device).store(0, scoped::relaxed); }
+  __device__ ~Guard() { scoped::atomic_ref(lock, scoped::device).store(0, scoped::release); }
};
__global__ void add(int *lock, int *sum) {
  Guard guard(*lock);
  *sum += 1;
}
)");
  add("scopes.cu", R"(#include <scoped/atomic.h>
__global__ void count(int *a, int *b) {
-  scoped::atomic_ref(*a, scoped::block).fetch_add(1, scoped::relaxed);
+  scoped::atomic_ref(*a, scoped::device).fetch_add(1, scoped::relaxed);
  scoped::atomic_ref<int, scoped::block_scope>(*b, scoped::block).fetch_add(1, scoped::relaxed); // left: block scope
}
void run(int *a, int *b) { count<<<8, 32>>>(a, b); }
)");
  expectRepairs();
}

TEST_F(Repair, PutsBarriersOnlyWhereAllThreadsPass) {
  const std::string consumer = R"(__device__ int data[256];
__device__ volatile int flag;
__global__ void consumer(int *out) {
  while (flag == 0) {}
  __threadfence(); // NOLINT(*legacy*)
  out[threadIdx.x] = data[255 - threadIdx.x];
}
)";
  add("leader.cu", include + consumer + R"(__global__ void producer() {
  data[threadIdx.x] = 1;
+  __syncthreads();
-  if (threadIdx.x == 0) flag = 1;
+  if (threadIdx.x == 0) { RELEASE; flag = 1; }
}
)");
  add("divergent.cu", consumer + R"(__global__ void producer(int n) {
  if (threadIdx.x >= n) return;
  data[threadIdx.x] = 1;
  if (threadIdx.x == 0) flag = 1; // left: no barrier
}
)");
  add("waiter.cu", include + globals + writer + R"(__global__ void all(int *out) {
-  if (threadIdx.x == 0)
+  if (threadIdx.x == 0) {
    while (flag == 0) {}
+    ACQUIRE;
+  }
+  __syncthreads();
  out[threadIdx.x] = data;
}
)");
  expectRepairs();
}

TEST_F(Repair, MendsRetriesAndReadOnlyLoads) {
  add("floats.cu", R"(
using Bits = unsigned long long;
__device__ double swap(double *p, double a, double b) {
  return __longlong_as_double(atomicCAS((Bits *)p, __double_as_longlong(a), __double_as_longlong(b))); // NOLINT(*legacy*)
}
__global__ void scale(double *p) {
  double old = *p, assumed;
  do {
    assumed = old;
    old = swap(p, assumed, assumed * 2);
-  } while (old != assumed);
+  } while (__double_as_longlong(old) != __double_as_longlong(assumed));
}
)");
  add("template.cu", R"(
template <class T> __global__ void scale(T *p) {
  auto old = *p + 0, assumed = old;
  do {
    assumed = old;
    old = __int_as_float(atomicCAS((int *)p, __float_as_int(assumed), __float_as_int(assumed * 2))); // NOLINT(*legacy*) // left: comparing floats
  } while (old != assumed);
}
template __global__ void scale(float *);
)");
  add("wrong.cu", R"(
__global__ void visible(int *p) {
  int seen = *p, before, after;
  do {
    before = seen;
    after = before * 3;
    seen = atomicCAS(p, before, after); // NOLINT(*legacy*)
-  } while (after != seen);
+  } while (before != seen);
}
__global__ void shadowed(int *p, int before) {
  int seen = *p, after;
  do {
    int before = seen;
    after = before * 3;
    seen = atomicCAS(p, before, after); // NOLINT(*legacy*) // left: not compared
  } while (after != seen);
}
)");
  add("ldg.cu", globals + R"(__global__ void both(int *out, const int *weights) {
  if (blockIdx.x == 0) {
    data = 1;
    __threadfence(); // NOLINT(*legacy*)
    flag = 1;
    return;
  }
  while (flag == 0) {}
  __threadfence(); // NOLINT(*legacy*)
-  *out = __ldg(&data) * __ldg(weights);
+  *out = (data) * __ldg(weights);
}
)");
  expectRepairs();
}

} // namespace
} // namespace fencelint::test
