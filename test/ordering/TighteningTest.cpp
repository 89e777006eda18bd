#include "test/ordering/Warnings.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char *lockHelpers = R"(__device__ void enter(int *lock) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
}
__device__ void leave(int *lock) {
  __threadfence(); // publish
  atomicExch(lock, 0);
}
)";
constexpr const char *lockedKernel =
    "__global__ void add(int *lock, int *sum) { enter(lock); *sum += 1; leave(lock); }\n";

class Tightening : public Ordering {
protected:
  /// Returns what the command printed.
  std::string tighten(Words arguments = {}) const {
    arguments.insert(arguments.begin(), {"migrate", "--tighten", "--why-kept"});
    ProcessResult result = fencelint(arguments);
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    return result.out + result.err;
  }
};

TEST_F(Tightening, LeavesTheGoodCasesCompilingAndClean) {
  Texts cases = readFixtures("ordering", ".good.cu");
  writeAll(cases);
  // One of them has a legacy call that cannot be rewritten.
  const std::string checks = "--checks=fencelint-*,-fencelint-legacy-*";
  EXPECT_THAT(fencelint({"migrate", "--tighten"}).out,
              testing::ContainsRegex("made [1-9][0-9] tightenings"));
  EXPECT_THAT(warnings({checks}), IsEmpty());
  EXPECT_EQ(llvm::StringRef(read("lane_maxima.good.cu")).count("seq_cst"), 2U);
  auto names = llvm::make_first_range(cases);
  expectToCompile({names.begin(), names.end()});
}

TEST_F(Tightening, IsOffByDefaultAndKeepsCommentsAndLineEnds) {
  std::string source;
  for (char c : std::string(lockHelpers) + lockedKernel)
    source += c == '\n' ? "\r\n" : std::string(1, c);
  write("a.cu", source);
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_THAT(tighten({"--verify"}), HasSubstr("machine code identical"));
  EXPECT_THAT(read("a.cu"), HasSubstr("(scoped::acquire, scoped::device);\r\n"));
  EXPECT_THAT(
      read("a.cu"),
      HasSubstr("{\r\n  // publish\r\n"
                "  scoped::atomic_ref(*lock, scoped::device).store(0, scoped::release);\r\n"));
}

TEST_F(Tightening, ThePluginWritesWhatTheCommandDoes) {
  write("a.cu", std::string(lockHelpers) + lockedKernel);
  tighten();
  write("b.cu", std::string(lockHelpers) + lockedKernel);
  tidy({"--checks=-*,fencelint-*", "--fix-notes", "b.cu"});
  EXPECT_EQ(read("b.cu"), read("a.cu"));
}

TEST_F(Tightening, KeepsAHelperThatOthersMayCall) {
  write("lock.cuh", lockHelpers);
  write("header.cu", std::string("#include \"lock.cuh\"\n") + lockedKernel);
  write("exported.cu", std::string(lockHelpers) + lockedKernel);
  EXPECT_EQ(llvm::StringRef(tighten({"--", "-rdc=true"})).count("a caller that is out of sight"),
            4U);
  for (const char *file : {"lock.cuh", "exported.cu"})
    EXPECT_EQ(llvm::StringRef(read(file)).count("seq_cst"), 2U) << file;
}

TEST_F(Tightening, GivesAReasonForEveryFenceThatStays) {
  Texts texts = readFixtures("tighten");
  texts["unrun.cu"] = R"(#define FLUSH() __threadfence()
__global__ void flushes() { FLUSH(); }
template <class T> __device__ void neverMade(T *word) { __threadfence(); *word = 1; }
__device__ void neverCalled() { __threadfence(); }
)";
  writeAll(texts);
  const std::string library = "-I" FENCELINT_SOURCE_DIR "/lib/include";
  fencelint({"migrate", "--tighten", "--", "-arch=sm_90", library});
  ProcessResult check =
      fencelint({"check", "--checks=fencelint-*", "--why-kept", "--", "-arch=sm_90", library});
  size_t fences = 0;
  for (const std::string &file : llvm::make_first_range(texts)) {
    std::string text = read(file);
    size_t number = 0;
    for (llvm::StringRef line : llvm::split(text, '\n')) {
      ++number;
      if (!line.contains("fence(scoped::seq_cst") || line.starts_with("#define"))
        continue;
      ++fences;
      EXPECT_THAT(
          check.out + check.err,
          testing::ContainsRegex(file + ":" + std::to_string(number) + ":[0-9]+: [a-z]+: kept: "));
    }
  }
  EXPECT_GT(fences, 40U);
}

TEST_F(Tightening, IsNotBlockedByWhatCannotBearOnAFence) {
  write("a.cu", std::string(lockHelpers) + R"(__global__ void add(int *lock, int *sum) {
  int own[4];
  memset(own, 0, sizeof own);
#if __CUDA_ARCH__ >= 700
  own[0] += __shfl_down_sync(~0U, own[1], 1);
#else
  own[0] += __shfl_down(own[1], 1);
#endif
  enter(lock);
  *sum += own[0];
  leave(lock);
}
)");
  tighten();
  EXPECT_THAT(read("a.cu"),
              testing::AllOf(HasSubstr("fence(scoped::acq"), Not(HasSubstr("seq_cst"))));
}

TEST_F(Tightening, AKernelDoesNotDestroyItsArguments) {
  write("a.cu", lockHelpers + std::string(R"(struct Lock {
  int *word;
  ~Lock() { cudaFree(word); }
};
__global__ void add(Lock lock, int *sum) { enter(lock.word); *sum += 1; leave(lock.word); }
)"));
  EXPECT_THAT(tighten(), HasSubstr("made 3 tightenings"));
}

TEST_F(Tightening, DoesNotTrustAConstantThatAnotherBuildChanges) {
  write("a.cu", R"(#if __CUDA_ARCH__ == 800
#define IN_BLOCK 0
#else
#define IN_BLOCK 1
#endif
__device__ void bump(bool inBlock, int *own, int *all) { atomicAdd(inBlock ? own : all, 1); }
__global__ void k(int *all) { __shared__ int own; bump(IN_BLOCK, &own, all); }
)");
  tighten({"--", "-arch=sm_90"});
  EXPECT_THAT(read("a.cu"), HasSubstr("scoped::device"));
}

TEST_F(Tightening, KeepsAFenceThatTheProjectsOwnAtomicMayNeedInAnotherBuild) {
  write("a.cu", R"(#ifdef FLOAT_KEYS
typedef float Key;
#else
typedef int Key;
#endif
__device__ float atomicMax(float *p, float v) { return *(volatile float *)p = v; }
__global__ void k(Key *level, int *data, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) {
    *data = 1;
    __threadfence();
    atomicMax(level, Key(1)); // NOLINT
  } else {
    while (atomicAdd(level, 0) == 0) {}
    __threadfence();
    out[blockIdx.x] = *data;
  }
}
)");
  tighten();
  EXPECT_EQ(llvm::StringRef(read("a.cu")).count("scoped::seq_cst"), 2U) << read("a.cu");
}

TEST_F(Tightening, SpellsNoOrderForAClassThatAnotherBuildReplaces) {
  write("a.cu", R"(#include <cuda/atomic>
#if BACKEND == 2
struct Counter { __device__ int fetch_add(int n); };
#else
using Counter = cuda::atomic<int, cuda::thread_scope_device>;
#endif
__global__ void k(Counter *chosen, cuda::atomic<int, cuda::thread_scope_device> *fixed) {
  chosen->fetch_add(1);
  fixed->fetch_add(2);
}
)");
  fencelint({"migrate", "--tighten"});
  EXPECT_THAT(read("a.cu"), testing::AllOf(HasSubstr("fetch_add(1);"), HasSubstr("fetch_add(2, ")));
}

TEST_F(Tightening, NarrowsOnlyWhatIsSurelyInSharedMemory) {
  write("a.cu", R"(struct Node { int count; Node *next; };
#ifndef STATS
#define STATS 0
#endif
#ifdef WIDE
#define BINS all
#else
#define BINS own
#endif
__global__ void list(Node *rest) {
  __shared__ Node head;
  head.next = rest;
  for (Node *node = &head; node; node = node->next) atomicAdd(&node->count, 1);
}
__global__ void offset(int *all, int n) { __shared__ int own[2]; atomicAdd(own + (n ? all - own : 0), 1); }
__global__ void table(int *all, int n) { __shared__ int own; int *p[2] = {&own, &own}; p[n] = all; atomicAdd(p[0], 1); }
__device__ void bump(int *count) { atomicAdd(count, 1); }
__global__ void pruned(int *all) { __shared__ int own; bump(&own); if (STATS) bump(all); }
__global__ void named(int *all) { __shared__ int own[2]; atomicAdd(BINS, 1); }
)");
  tighten();
  EXPECT_THAT(read("a.cu"),
              testing::AllOf(HasSubstr("scoped::device"), Not(HasSubstr("scoped::block"))));
}

TEST_F(Tightening, DoesNotNarrowAPointerThatBytesMayHaveReplaced) {
  write("a.cu", R"(struct View { int *words; int size; };
__global__ void k(const char *other, bool isLarge) {
  __shared__ int own[32];
  View view{own, 32};
  for (int i = 0; isLarge && i < sizeof view; ++i) ((char *)&view)[i] = other[i];
  atomicAdd(view.words + threadIdx.x % view.size, 1);
}
)");
  tighten();
  EXPECT_THAT(read("a.cu"), HasSubstr("scoped::device"));
}

TEST_F(Tightening, TwoFencesDoNotVouchForEachOther) {
  write(
      "a.cu",
      "__global__ void k(int *a, int *b) { *a = 1; __threadfence(); __threadfence(); *b = 1; }\n");
  tighten();
  EXPECT_EQ(llvm::StringRef(read("a.cu")).count("seq_cst"), 2U);
}

TEST_F(Tightening, KeepsASequenceLockAndAMailboxThatOthersEmpty) {
  write("a.cu", R"(__global__ void sequence(unsigned *version, int *pair, int *out) {
  if (blockIdx.x == 0) {
    atomicAdd(version, 1); __threadfence(); pair[0] = 1; pair[1] = 2; __threadfence(); atomicAdd(version, 1);
    return;
  }
  unsigned before, after;
  int sum;
  do {
    before = atomicAdd(version, 0); __threadfence(); sum = pair[0] + pair[1]; __threadfence();
    after = atomicAdd(version, 0);
  } while (before != after || (before & 1));
  out[blockIdx.x] = sum;
}
__global__ void post(int *letters, int *full, int n) {
  for (int i = 0; i < n; ++i) { letters[i] = i; __threadfence(); while (atomicCAS(full, 0, 1) != 0) {} }
}
)");
  tighten();
  EXPECT_EQ(llvm::StringRef(read("a.cu")).count("seq_cst"), 5U);
}

TEST_F(Tightening, SpellsOutWhatLibcudacxxNeeds) {
  write("a.cu", R"(#include <cuda/atomic>
__global__ void pass(int *data, int *word, int *out) {
  cuda::atomic_ref<int> flag(*word);
  if (blockIdx.x == 0) { *data = 1; flag.store(1); }
  else { while (flag.load() == 0) {} out[blockIdx.x] = *data; }
}
__global__ void count(const int *values, int *bins) { cuda::atomic_ref<int>(bins[values[threadIdx.x]]).fetch_add(1); }
__global__ void buffer(int *x, int *y, int *seen) {
  cuda::atomic_ref<int> a(*x), b(*y);
  if (blockIdx.x == 0) { a.store(2); seen[0] = b.load(); } else { b.store(2); seen[1] = a.load(); }
}
void run(int *any) { int *word; cudaMalloc(&word, 4); pass<<<2, 1>>>(any, word, any + 1); }
)");
  fencelint({"migrate", "--tighten"});
  std::string text = read("a.cu");
  for (const char *expected :
       {"<int, cuda::thread_scope_system> flag", "store(1, cuda::std::memory_order_release)",
        "flag.load(cuda::std::memory_order_acquire)", "<int, cuda::thread_scope_system>(bins",
        "fetch_add(1, cuda::std::memory_order_seq_cst)", "<int> a(*x)",
        "a.store(2, cuda::std::memory_order_seq_cst)", "b.load(cuda::std::memory_order_seq_cst)"})
    EXPECT_THAT(text, HasSubstr(expected));
  EXPECT_THAT(text, Not(HasSubstr("load()")));
}

TEST_F(Tightening, KeepsAFenceForAnAsmThatTheCompilerMayReorder) {
  auto fencesLeft = [&](const std::string &clobber) {
    write("a.cu", R"(__device__ int data, flag;
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    data = 42;
    __threadfence();
    asm volatile("st.release.gpu.global.s32 [%0], 1;" :: "l"(&flag))" +
                      clobber + R"();
  } else {
    int seen;
    do asm volatile("ld.acquire.gpu.global.s32 %0, [%1];" : "=r"(seen) : "l"(&flag))" +
                      clobber + R"();
    while (seen != 1);
    __threadfence();
    *out = data;
  }
}
void run(int *out) { k<<<2, 1>>>(out); }
)");
    tighten();
    return llvm::StringRef(read("a.cu")).count("fence(");
  };
  EXPECT_EQ(fencesLeft(R"( : "memory")"), 0U);
  EXPECT_EQ(fencesLeft(""), 2U);
}

TEST_F(Tightening, AFenceAlsoServesASignalInACallThatIsNotSpelled) {
  auto isFolded = [&](const std::string &statement) {
    write("a.cu", R"(__device__ int flag, second, data;
__device__ int signal() { return atomicExch(&second, 1); }
__device__ void signalFor(int *) { signal(); }
struct Pooled {
  __device__ static void *operator new(size_t) { signal(); return &data; }
  __device__ static void operator delete(void *) { signal(); }
};
struct Base { __device__ virtual ~Base() {} };
struct Filled { int old = signal(); };
struct Copied { __device__ Copied(const Copied &) { signal(); } };
struct Pair { Copied both[2]; };
__global__ void k(int *out, Pooled *pooled, Base *base, Pair *pair) {
  if (blockIdx.x == 0) {
    data = 1;
    __threadfence();
    atomicExch(&flag, 1);
    )" + statement + R"(
  } else if (blockIdx.x == 1) {
    while (!atomicAdd(&flag, 0)) {}
    __threadfence();
    out[0] = data;
  } else {
    while (!atomicAdd(&second, 0)) {}
    __threadfence();
    out[1] = data;
  }
}
)");
    tighten();
    return llvm::StringRef(read("a.cu")).contains("(1, scoped::release)");
  };
  EXPECT_TRUE(isFolded(""));
  for (const std::string statement :
       {"new Pooled;", "delete pooled;", "delete base;", "Filled two[2]{};", "Pair copy = *pair;",
        "int guard __attribute__((cleanup(signalFor)));"})
    EXPECT_FALSE(isFolded(statement)) << statement;
}

TEST_F(Tightening, WhatAWaitPrintsIsAnOutcome) {
  auto isTightened = [&](const std::string &body, const std::string &after) {
    write("a.cu", R"(#include <scoped/atomic.h>
__device__ int flags[2], data[2];
__device__ void meet(int own, int other, int *out) {
  int tries = 0;
  data[own] = 1;
  __threadfence();
  atomicExch(&flags[own], 1);
  __threadfence();
  while (!scoped::atomic_ref(flags[other], scoped::device).load(scoped::relaxed)) { )" +
                      body + R"( }
  __threadfence();
  out[own] = data[other];
  )" + after + R"(
}
__global__ void k(int *out) { if (blockIdx.x == 0) meet(0, 1, out); else meet(1, 0, out); }
)");
    return !llvm::StringRef(tighten()).contains("may miss");
  };
  EXPECT_TRUE(isTightened("", R"(printf("done");)"));
  EXPECT_TRUE(isTightened(R"(if (++tries > 1000) { printf("%d", tries); __trap(); })", ""));
  EXPECT_FALSE(isTightened(R"(printf("first");)", ""));
  EXPECT_FALSE(isTightened("++tries;", R"(printf("%d", tries);)"));
}

TEST_F(Tightening, KeepsAFenceThatMayServeTheNextKernelsSignal) {
  auto withPost = [&](const std::string &post) {
    write("a.cu", R"(__device__ int go, posted, data;
__global__ void stage(int *out) {
  if (blockIdx.x == 0) { data = 1; __threadfence(); atomicExch(&go, 1); }
  else { while (!atomicAdd(&go, 0)) {} __threadfence(); *out = data; }
}
__global__ void post() { )" +
                      post + R"( }
__global__ void use(int *out) { while (!atomicAdd(&posted, 0)) {} __threadfence(); *out = data; }
void run(int *a, int *b, cudaStream_t one, cudaStream_t other) {
  use<<<1, 1, 0, other>>>(b);
  stage<<<2, 1, 0, one>>>(a);
  post<<<1, 1, 0, one>>>();
}
)");
    tighten();
    return llvm::StringRef(read("a.cu")).count("seq_cst");
  };
  EXPECT_EQ(withPost("atomicExch(&posted, 1);"), 3U);
  EXPECT_EQ(withPost(""), 3U);
  EXPECT_EQ(withPost("__threadfence(); atomicExch(&posted, 1);"), 0U);
}

TEST_F(Tightening, EachHostThreadMayHaveItsOwnDefaultStream) {
  auto keptWith = [&](const std::string &stream) {
    write("a.cu", std::string(lockHelpers) + lockedKernel + R"(__device__ int posted;
__global__ void use(int *sum) { while (!atomicAdd(&posted, 0)) {} __threadfence(); sum[1] = *sum; }
void produce(int *lock, int *sum) { add<<<2, 1>>>(lock, sum); }
void consume(int *sum) { use<<<1, 1>>>(sum); }
)");
    tighten({"a.cu", "--", "-arch=sm_90", "--default-stream", stream});
    return llvm::StringRef(read("a.cu")).count("seq_cst");
  };
  EXPECT_EQ(keptWith("legacy"), 1U);
  EXPECT_EQ(keptWith("per-thread"), 3U);
}

TEST_F(Tightening, AFlagsExchangeStandsInForNoTotalOrder) {
  write("a.cu", R"(__device__ volatile int want[2];
__device__ int started;
__global__ void k(int *out, int n) {
  if (blockIdx.x == 2) {
    while (!atomicAdd(&started, 0)) {}
    __threadfence();
    out[2] = 1;
    return;
  }
  for (int r = 0; r < n; ++r) {
    want[blockIdx.x] = 1;
    __threadfence();
    atomicExch(&started, 1);
    __threadfence();
    if (!want[1 - blockIdx.x]) out[blockIdx.x] = 1;
  }
}
void run(int *out, int n) { k<<<3, 1>>>(out, n); }
)");
  tighten();
  EXPECT_GE(llvm::StringRef(read("a.cu")).count("seq_cst"), 2U);
}

TEST_F(Tightening, ALoopsCounterMayLeadWarpsToTwoBarriers) {
  write("a.cu", R"(__device__ int flag, ack, data;
__global__ void k(int *out) {
  int t = threadIdx.x, w = 0;
  while ((w + 1) * 32 <= t) ++w;
  if (blockIdx.x == 0 && w == 0) {
    if (t == 0) { data = 1; __threadfence(); atomicExch(&flag, 1); }
    __syncthreads();
  } else if (blockIdx.x == 0) {
    __syncthreads();
    if (t == 32) atomicExch(&ack, 1);
  } else if (blockIdx.x == 1 && t == 0) {
    while (!atomicAdd(&flag, 0)) {}
    __threadfence();
    out[0] = data;
  } else if (t == 0) {
    while (!atomicAdd(&ack, 0)) {}
    __threadfence();
    out[1] = data;
  }
}
void run(int *out) { k<<<3, 64>>>(out); }
)");
  tighten();
  EXPECT_THAT(read("a.cu"), HasSubstr("data = 1; scoped::atomic_thread_fence(scoped::seq_cst"));
}

TEST_F(Tightening, APointerFromMemoryMayLeadAnotherReaderToTheWord) {
  write("a.cu", R"(struct Job { int *ready; };
__global__ void k(int *data, int *flag, const Job *job, int *out) {
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    if (t == 0) { *data = 1; __threadfence(); atomicExch(flag, 1); }
  } else if (blockIdx.x == 1) {
    if (t == 0) { while (!atomicAdd(flag, 0)) {} __threadfence(); out[0] = *data; }
  } else {
    if (t == 0) while (!atomicAdd(job->ready, 0)) {}
    __syncthreads();
    if (t == 32) { __threadfence(); out[1] = *data; }
  }
}
void run(int *data, int *flag, Job *job, int *out) { k<<<3, 64>>>(data, flag, job, out); }
)");
  tighten();
  EXPECT_THAT(read("a.cu"), HasSubstr("*data = 1; scoped::atomic_thread_fence(scoped::seq_cst"));
}

TEST_F(Tightening, AFenceMayServeATicketOrASignalInTheNextKernel) {
  auto keepsTotalOrder = [&](const std::string &post) {
    write("a.cu", R"(__device__ int count, data, trailer;
__global__ void fill() { data = 1; __threadfence(); }
__global__ void post(int last, int *out) { )" +
                      post + R"( }
__global__ void use(int *out) {
  while (!atomicAdd(&count, 0)) {}
  __threadfence();
  *out = data;
}
void run(int last, int *a, int *b, cudaStream_t one, cudaStream_t other) {
  fill<<<1, 1, 0, one>>>();
  post<<<1, 1, 0, one>>>(last, a);
  use<<<1, 1, 0, other>>>(b);
}
)");
    tighten();
    return !llvm::StringRef(read("a.cu")).contains("scoped::acquire");
  };
  EXPECT_FALSE(keepsTotalOrder("__threadfence(); atomicAdd(&count, 1);"));
  EXPECT_TRUE(keepsTotalOrder("if (last) { trailer = 1; __threadfence(); } atomicAdd(&count, 1);"));
  EXPECT_TRUE(keepsTotalOrder("if (last) __threadfence(); *out = atomicAdd(&count, 1);"));
}

TEST_F(Tightening, AnObjectThatPointsIntoItselfMayBeRedirected) {
  write("a.cu", R"(struct Bins {
  unsigned *counts, *&target;
  __device__ explicit Bins(unsigned *first) : counts(first), target(counts) {}
  Bins(const Bins &) = delete;
  __device__ ~Bins() {}
};
__device__ Bins makeBins(unsigned *first) { return Bins(first); }
__global__ void k(unsigned *global) {
  __shared__ unsigned own[1];
  Bins bins = makeBins(own);
  bins.target = global;
  atomicAdd(bins.counts, 1);
}
)");
  tighten();
  EXPECT_THAT(read("a.cu"), HasSubstr("scoped::device"));
}

TEST_F(Tightening, ACountOfFailedRoundsMayIndexAThreadsOwnArray) {
  write("a.cu", R"(__global__ void k(int *flags, int *data, int *out) {
  int me = blockIdx.x, tries = 0, buckets[2] = {};
  data[me] = 7;
  __threadfence();
  atomicExch(&flags[me], 1);
  __threadfence();
  while (atomicCAS(&flags[1 - me], 1, 2) != 1) ++tries;
  __threadfence();
  buckets[tries > 0] = data[1 - me];
  out[me] = buckets[1];
}
void run(int *flags, int *data, int *out) { k<<<2, 1>>>(flags, data, out); }
)");
  tighten();
  EXPECT_THAT(read("a.cu"), HasSubstr("seq_cst, scoped::device);\n  while"));
}

} // namespace
} // namespace fencelint::test
