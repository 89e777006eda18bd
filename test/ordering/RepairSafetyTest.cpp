#include "test/ordering/RepairSafety.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;

TEST_F(RepairSafety, AddsNoBarrierBetweenAWaitAndWhatEndsIt) {
  expectNoRepair(R"(__global__ void k(int *data, int *flag, int *out) {
  if (threadIdx.x == 0) {
    while (atomicAdd(flag, 0) == 0) {}
    __threadfence();
  }
  if (blockIdx.x == 0 && threadIdx.x == 32) {
    *data = 1;
    __threadfence();
    atomicExch(flag, 1);
  }
  if (blockIdx.x == 1) out[threadIdx.x] = *data;
}
)",
                 "could stop a thread");
}

TEST_F(RepairSafety, LeavesAWaitWhoseWriterIsOutOfSight) {
  expectNoRepair("__global__ void k(int *flag, int *out) { while (*flag == 0) {} *out = 1; }\n",
                 "no writer of this word is in sight");
}

TEST_F(RepairSafety, MendsBothHalvesOfALockOrNeither) {
  expectNoRepair(R"(#define STORE_AND_FREE(value) *sum = value; atomicExch(lock, 0)
__global__ void k(int *lock, int *sum) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  int old = *sum;
  if (old < 9) { *sum = 0; *lock = atomicAdd(sum + 1, 1) & 0; return; }
  STORE_AND_FREE(old + 1);
}
)",
                 "another part of this hand-off");
}

TEST_F(RepairSafety, ALockThatAnOrdinaryStoreFreesGetsARelease) {
  EXPECT_THAT(repaired(R"(__global__ void k(int *lock, int *sum) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  *sum += 1;
  *lock = 0;
}
)"),
              testing::ContainsRegex("sum \\+= 1;.*scoped::release.*store"));
  EXPECT_THAT(warnings({"--strict"}), testing::IsEmpty());
}

TEST_F(RepairSafety, MendsEveryLinkOfAChain) {
  std::string text = repaired(R"(__global__ void k(int *data, int *first, int *second, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) {
    data[0] = 1;
    atomicExch(first, 1);
  } else if (blockIdx.x == 1) {
    while (atomicAdd(first, 0) == 0) {}
    __threadfence();
    out[0] = data[0];
    atomicExch(second, 1);
  } else {
    while (atomicAdd(second, 0) == 0) {}
    out[blockIdx.x] = data[0];
  }
}
)");
  EXPECT_EQ(llvm::StringRef(text).count("scoped::release"), 1U) << text;
  EXPECT_EQ(llvm::StringRef(text).count("scoped::acquire"), 1U) << text;
}

TEST_F(RepairSafety, LeavesAProtocolWhoseOtherWordRaces) {
  expectNoRepair(R"(__global__ void k(int *data, int *asleep, int *bell, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) {
    *data = 1;
    if (*asleep) atomicExch(bell, 1);
  } else {
    atomicExch(asleep, 1);
    while (atomicAdd(bell, 0) == 0) {}
    __threadfence();
    out[blockIdx.x] = *data;
  }
}
)",
                 "a.cu:5: no repair is offered: this ordinary or narrow access would still race");
}

TEST_F(RepairSafety, AlsoMendsTheWayRoundAWait) {
  EXPECT_THAT(repaired(R"(__global__ void k(int *state, int *table, int *out) {
  if (threadIdx.x != 0) return;
  int old = atomicCAS(state, 0, 1);
  if (old == 0) { *table = 1; atomicExch(state, 2); }
  else if (old == 1) { while (atomicAdd(state, 0) != 2) {} }
  out[blockIdx.x] = *table;
}
)"),
              HasSubstr("atomic_cas(state, 0, 1, scoped::acquire"));
}

TEST_F(RepairSafety, DoesNotHalfMendASequenceLock) {
  expectNoRepair(R"(__device__ volatile unsigned version;
__device__ int x, y;
__global__ void update() { version = version + 1; x = y = 1; version = version + 1; }
__global__ void copy(int *out) {
  unsigned begun;
  do {
    while ((begun = version) & 1) {}
    *out = x - y;
  } while (version != begun);
}
)",
                 "a sequence lock also needs");
}

TEST_F(RepairSafety, AddsNoBarrierToALoopThatARacingReadEnds) {
  const std::string source = R"(__global__ void produce(int *data, int *flag) {
  __shared__ int found;
  for (int round = 0; !found; ++round) {
    data[round * 256 + threadIdx.x] = round;
    __threadfence();
    if (threadIdx.x == 0) atomicAdd(flag, 1);
    if (data[round * 256 + threadIdx.x] > 5) found = 1;
  }
}
__global__ void consume(int *data, int *flag, int *out) {
  while (atomicAdd(flag, 0) < 1) {}
  __threadfence();
  out[threadIdx.x] = data[threadIdx.x];
}
)";
  EXPECT_EQ(repaired(source), source);
}

TEST_F(RepairSafety, LeavesAReadOnlyLoadThatRestrictWouldBringBack) {
  const std::string source =
      R"(__device__ int peek(const int *__restrict__ cell) { return __ldg(cell); }
__global__ void produce(int *data, int *flag) { *data = 1; __threadfence(); atomicExch(flag, 1); }
__global__ void consume(int *data, int *flag, int *out) {
  while (!atomicAdd(flag, 0)) {}
  __threadfence();
  *out = peek(data);
}
)";
  EXPECT_EQ(repaired(source), source);
}

TEST_F(RepairSafety, IsNotBlockedByAKernelThatTakesTurnsOnTheBuffer) {
  EXPECT_THAT(repaired(R"(__global__ void sum(unsigned *done, int *parts, int *out) {
  if (threadIdx.x != 0) return;
  parts[blockIdx.x] = 1;
  if (atomicAdd(done, 1) == gridDim.x - 1) *out = parts[0] + parts[1];
}
__global__ void count(unsigned *done, int *out) { out[blockIdx.x] = *done; atomicAdd(done, 1); }
void run(unsigned *done, int *parts, int *out) {
  count<<<2, 1>>>(done, out);
  sum<<<2, 1>>>(done, parts, out);
}
)"),
              HasSubstr("scoped::acq_rel"));
}

TEST_F(RepairSafety, AddsNoBarrierBeforeASignalThatAnUnseenPeerAnswers) {
  expectNoRepair(
      R"(__global__ void produce(int *data, int *flag) { *data = 1; __threadfence(); atomicExch(flag, 1); }
__global__ void consume(int *data, int *flag, volatile int *answer, volatile int *bell, int *out) {
  if (threadIdx.x == 0) {
    while (*answer == 0) {}
    *answer = 0;
    while (atomicAdd(flag, 0) == 0) {}
    __threadfence();
  }
  if (threadIdx.x == 32) *bell = 1;
  out[threadIdx.x] = *data;
}
)",
      "could stop a thread");
}

TEST_F(RepairSafety, DoesNotHalfMendASequenceLockWithTwoCounters) {
  expectNoRepair(R"(__device__ volatile unsigned begun, ended;
__device__ int x, y;
__global__ void update(int version) { begun = version; x = y = version; ended = version; }
__global__ void copy(int *out) {
  unsigned version;
  do {
    while ((version = ended) == 0) {}
    *out = x - y;
  } while (begun != version);
}
)",
                 "a sequence lock also needs");
}

TEST_F(RepairSafety, LeavesAReadOnlyLoadThatAReferenceIsBoundTo) {
  const std::string source =
      R"(__global__ void produce(int *data, int *flag) { *data = 1; __threadfence(); atomicExch(flag, 1); }
__global__ void consume(int *data, int *flag, int *out) {
  while (!atomicAdd(flag, 0)) {}
  __threadfence();
  const int &old = __ldg(data);
  *data = 0;
  *out = old;
}
)";
  EXPECT_EQ(repaired(source), source);
}

/// `before` leads up to a leader's signal that lacks a barrier.
std::string unjoinedAfter(const std::string &before) {
  return R"(#ifndef RAGGED
#define RAGGED 0
#endif
__global__ void consume(int *data, int *flag, int *out) {
  while (atomicAdd(flag, 0) == 0) {}
  __threadfence();
  out[threadIdx.x] = data[threadIdx.x];
}
__global__ void produce(int *data, int *flag, const int *in, int n) {
  )" + before +
         R"( {
    data[threadIdx.x] = 1;
    __threadfence();
    if (threadIdx.x == 0) atomicAdd(flag, 1);
  }
done:
  return;
}
)";
}

TEST_F(RepairSafety, AddsABarrierOnlyWhereEveryBuildTakesAllThreads) {
  EXPECT_THAT(repaired(unjoinedAfter("if (blockIdx.x < n)")), HasSubstr("__syncthreads"));
  for (const char *before :
       {"if (blockIdx.x + RAGGED * threadIdx.x < n)",
        "int a = 0, b = threadIdx.x, *p = &a, *q = &b;"
        "for (int i = 0; i < n; ++i) { int *r = p; p = q; q = r; } if (*p < 64)",
        "int own = 0; for (int i = threadIdx.x; i < n; i += blockDim.x) ++own; if (own > 0)",
        "for (int i = 0; i < n; ++i) if (in[i + threadIdx.x] < 0) goto done;"})
    EXPECT_EQ(repaired(unjoinedAfter(before)), unjoinedAfter(before));
}

TEST_F(RepairSafety, PutsNoFenceInOneBranchOfAnIf) {
  EXPECT_THAT(
      repaired(
          R"(__global__ void produce(int *data, int *flag) { *data = 1; __threadfence(); atomicExch(flag, 1); }
__global__ void consume(int *data, int *flag, int *out) {
  while (atomicAdd(flag, 0) == 0)
#if __CUDA_ARCH__ >= 700
    __nanosleep(20);
#else
    ;
#endif
  *out = *data;
}
)"),
      HasSubstr("fetch_add(0, scoped::acquire)"));
}

TEST_F(RepairSafety, PutsNoFenceInsideAnIfThatAnotherBuildCompletes) {
  std::string text = repaired(R"(__global__ void k(int *data, volatile int *flag, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) {
    *data = 1;
#ifdef LAZY
    if (*out)
#endif
    *flag = 1;
  } else {
    for (;;)
      if (*flag) break;
#ifdef BACKOFF
      else __nanosleep(100);
#endif
    out[blockIdx.x] = *data;
  }
}
)");
  EXPECT_THAT(text, HasSubstr("#endif\n    *flag = 1;"));
  EXPECT_THAT(text, HasSubstr("break;\n#ifdef BACKOFF"));
}

TEST_F(RepairSafety, AddsNoBarrierWhileAWarpHoldsWhatAnotherMayRetryFor) {
  auto holding = [](const std::string &take) {
    return R"(__device__ int slots[2], count;
__global__ void k(int *part, int *out) {
  int slot = 0, old = 0, assumed;
  if (threadIdx.x % 32 == 0) { )" +
           take + R"( }
  part[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  if (threadIdx.x == 0) {
    __threadfence();
    if (atomicAdd(&count, 1) == gridDim.x - 1) { __threadfence(); *out = part[*out]; }
  }
  if (threadIdx.x % 32 == 0) atomicSub(&slots[slot], 1);
}
)";
  };
  const std::string retry =
      "; old = atomicCAS(slots, assumed, assumed + 1); } while (old != assumed);";
  EXPECT_THAT(repaired(holding("atomicAdd(slots, 1);")), HasSubstr("__syncthreads"));
  for (const std::string &take :
       {"do { assumed = old & ~1" + retry, "do { assumed = min(old, 1)" + retry,
        std::string("while (atomicCAS(&slots[slot], 0, 1)) slot = (slot + 1) % 2;")})
    EXPECT_EQ(repaired(holding(take)), holding(take));
}

TEST_F(RepairSafety, LeavesASwapLoopThatMayMeanItsTest) {
  for (const char *loop :
       {"do { assumed = old; old = atomicCAS(word, assumed, min(assumed + 1, n)); } while (old != "
        "n);",
        "int want; do { assumed = old; want = assumed | n; old = atomicCAS(word, assumed, want); }"
        "while (old != want); if (old == -1) printf(\"full\");"}) {
    std::string source =
        "__global__ void k(int *word, int *out, int n) { int old = *word, assumed; " +
        std::string(loop) + " }\n";
    EXPECT_EQ(repaired(source), source);
  }
}

TEST_F(RepairSafety, RespellsNothingWhoseTypeABuildPicks) {
  std::string source = R"(#ifdef WIDE
typedef double Real;
#else
typedef float Real;
#endif
__device__ float swap(float *p, float old, float value) {
  return __int_as_float(atomicCAS((int *)p, __float_as_int(old), __float_as_int(value)));
}
__global__ void scale(Real *p) {
  Real old = *p, assumed;
  do { assumed = old; old = swap(p, assumed, assumed * 2); } while (old != assumed);
}
__global__ void meet(Real *ready) { if (blockIdx.x == 0) *ready = 1; else while (*ready == 0) {} }
)";
  EXPECT_EQ(repaired(source), source);
}

TEST_F(RepairSafety, MakesNothingAtomicThatIsMisalignedOrAThreadsOwn) {
  for (const char *flag : {"struct __attribute__((packed)) Flag { char tag; int set[1];",
                           "struct Flag { int set[1];"}) {
    std::string source = flag + std::string(R"(
  __device__ void raise() { set[0] = 1; }
  __device__ int look() { return set[0]; }
};
__global__ void k(Flag *flag) {
  if (blockIdx.x == 0) flag->raise(); else while (!flag->look()) {}
)") + (llvm::StringRef(flag).contains("packed") ? "}\n" : "Flag own; own.raise(); own.look(); }\n");
    EXPECT_EQ(repaired(source), source);
  }
}

TEST_F(RepairSafety, AddsNoBarrierInALockThatAnotherLaunchsRowsWouldShare) {
  expectNoRepair(R"(#ifndef ROWS
#define ROWS 1
#endif
__global__ void k(int *lock, int *sums, int *in) {
  if (threadIdx.x == 0) { while (atomicCAS(lock, 0, 1) != 0) {} __threadfence(); }
  sums[threadIdx.x] += in[threadIdx.y];
  if (threadIdx.x == 0) { __threadfence(); atomicExch(lock, 0); }
}
void run(int *lock, int *sums, int *in) { k<<<8, dim3(128, ROWS)>>>(lock, sums, in); }
)",
                 "could stop a thread");
}

TEST_F(RepairSafety, CountsOnNoFenceForALoadThatMayEscapeIt) {
  for (const char *load : {"const int *__restrict__ in = data; *out = *in;",
                           R"(asm("ld.global.s32 %0, [%1];" : "=r"(*out) : "l"(data));)"})
    expectNoRepair(
        R"(__global__ void produce(int *data, int *flag) { *data = 1; __threadfence(); atomicExch(flag, 1); }
__global__ void consume(int *data, int *flag, int *out) {
  while (atomicAdd(flag, 0) == 0) {}
  )" + std::string(load) +
            "\n}\n",
        "no fence may refresh");
}

TEST_F(RepairSafety, LeavesNoOrdinaryStoreAsASignal) {
  auto signalling = [](const std::string &store) {
    return "__global__ void k(int *data, int *flag, int *out, int n) {\n"
           "  if (threadIdx.x != 0) return;\n"
           "  if (blockIdx.x == 0) { *data = 1; " +
           store +
           " }\n"
           "  else { while (*flag == 0) {} out[blockIdx.x] = *data; }\n}\n";
  };
  EXPECT_THAT(repaired(signalling("*flag = n;")), HasSubstr(".store(n, "));
  expectNoRepair(signalling("if (n < 0) atomicExch(flag, -1); else *flag = 1;"),
                 "would still race");
}

TEST_F(RepairSafety, AcquiresWithinAWaitThatLoadsData) {
  EXPECT_THAT(repaired(R"(__global__ void k(int *status, int *prefix, int *count, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) { *prefix = 1; *count = 2; __threadfence(); atomicExch(status, 1); return; }
  int seen, sum;
  do { seen = atomicAdd(status, 0); sum = *prefix; } while (!seen);
  out[blockIdx.x] = sum + *count;
}
)"),
              HasSubstr("fetch_add(0, scoped::acquire)"));
}

TEST_F(RepairSafety, AddsNoBarrierToAHelperThatOthersMayGiveASmallerGroup) {
  auto helper = [](const std::string &sync) {
    return R"(struct Block { __device__ void sync() { __syncthreads(); } };
template <class Group> __device__ void publish(Group group, int *data, int *flag) {
  )" + sync +
           R"(
  data[threadIdx.x] = 1;
  __threadfence();
  if (threadIdx.x == 0) atomicExch(flag, 1);
}
)";
  };
  const std::string kernel = R"(#include "publish.cuh"
__global__ void k(int *data, int *flag, int *out) {
  if (blockIdx.x == 0) return publish(Block(), data, flag);
  while (atomicAdd(flag, 0) == 0) {}
  __threadfence();
  out[blockIdx.x * blockDim.x + threadIdx.x] = data[threadIdx.x];
}
)";
  write("publish.cuh", helper("__syncthreads();"));
  repaired(kernel);
  EXPECT_NE(read("publish.cuh"), helper("__syncthreads();"));
  write("publish.cuh", helper("group.sync();"));
  repaired(kernel);
  EXPECT_EQ(read("publish.cuh"), helper("group.sync();"));
}

TEST_F(RepairSafety, AddsNoBarrierBetweenTheHalvesOfAWarp) {
  expectNoRepair(R"(__global__ void consume(int *data, int *flag, int *out) {
  while (atomicAdd(flag, 0) == 0) {}
  __threadfence();
  out[threadIdx.x] = data[threadIdx.x];
}
__global__ void produce(int *data, int *flag) {
  data[threadIdx.x] = 1;
  __threadfence();
  if (threadIdx.x % 2 == 1) __syncwarp();
  if (threadIdx.x == 0) atomicAdd(flag, 1);
  if (threadIdx.x % 2 == 0) __syncwarp();
}
void run(int *data, int *flag) { produce<<<1, 64>>>(data, flag); }
)",
                 "could stop a thread");
}

TEST_F(RepairSafety, AStoreThatRelaysOnTheSameWordGetsARelease) {
  EXPECT_THAT(repaired(R"(__global__ void k(int *data, int *stage, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) { *data = 1; __threadfence(); atomicExch(stage, 1); }
  else if (blockIdx.x == 1) { while (atomicAdd(stage, 0) != 1) {} *stage = 2; }
  else { while (atomicAdd(stage, 0) != 2) {} __threadfence(); out[blockIdx.x] = *data; }
}
)"),
              testing::ContainsRegex("!= 1.*scoped::acquire.*scoped::release.*store\\(2"));
}

TEST_F(RepairSafety, LeavesALockThatAnOrdinaryLoadSpinsOn) {
  expectNoRepair(R"(__global__ void k(int *lock, int *sum) {
  while (*lock != 0 || atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  *sum += 1;
  atomicExch(lock, 0);
}
)",
                 "would still race");
}

TEST_F(RepairSafety, LeavesALockThatOnlyOneThreadInSightTakes) {
  expectNoRepair(R"(__global__ void k(int *lock, int *sum) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  *sum += 1;
  *lock = 0;
}
void run(int *lock, int *sum) { k<<<1, 1>>>(lock, sum); }
)",
                 "in sight");
}

TEST_F(RepairSafety, DoesNotCountOnAFenceThatTheOtherSidesRepairMovesAway) {
  EXPECT_THAT(repaired(R"(__global__ void k(int *data, volatile int *flag, int *out) {
  if (blockIdx.x == 0) {
    if (threadIdx.x == 32) *data = 1;
    if (threadIdx.x == 32) __threadfence();
    if (threadIdx.x == 0) *flag = 1;
  } else {
    if (threadIdx.x == 0) while (*flag != 1) {}
    if (threadIdx.x == 0) __threadfence();
    if (threadIdx.x == 32) out[blockIdx.x] = *data;
  }
}
)"),
              testing::ContainsRegex("__syncthreads.*scoped::release.*flag = 1"));
}

const std::string lockedSum = R"(__global__ void k(int *lock, int *sum) {
  take(lock);
  *sum += 1;
  give(lock);
}
)";

TEST_F(RepairSafety, LeavesAHeadersHelperThatOthersMayCallOnTheirOwnVariables) {
  std::string header =
      "__device__ inline void take(int *lock) { while (atomicCAS(lock, 0, 1) != 0) {} }\n"
      "__device__ inline void give(int *lock) { *lock = 0; }\n";
  write("lock.cuh", header);
  expectNoRepair("#include \"lock.cuh\"\n" + lockedSum, "a thread's own variable");
  EXPECT_EQ(read("lock.cuh"), header);
}

TEST_F(RepairSafety, MendsAHeadersHelperThatNamesItsWord) {
  write("lock.cuh",
        "__device__ int word;\n"
        "__device__ inline void take(int *) { while (atomicCAS(&word, 0, 1) != 0) {} }\n"
        "__device__ inline void give(int *) { word = 0; }\n");
  repaired("#include \"lock.cuh\"\n" + lockedSum);
  EXPECT_THAT(warnings({"--strict"}), testing::IsEmpty());
}

TEST_F(RepairSafety, LeavesNoHalfWhereOneHelperServesLocksOfTwoScopes) {
  expectNoRepair(R"(__device__ void take(int *lock) { while (atomicCAS(lock, 0, 1) != 0) {} }
__device__ void give(int *lock) { *lock = 0; }
__global__ void inBlock(int *out) {
  __shared__ int lock, sum;
  if (threadIdx.x == 0) lock = sum = 0;
  __syncthreads();
  take(&lock);
  sum += 1;
  give(&lock);
  __syncthreads();
  out[blockIdx.x] = sum;
}
)" + lockedSum,
                 "another part of this hand-off");
}

TEST_F(RepairSafety, LeavesNoHalfWhereAnotherUnitWithholdsTheOther) {
  std::string header =
      "__device__ inline void take(int *lock) { while (atomicCAS(lock, 0, 1) != 0) {} }\n"
      "__device__ inline void give(int *lock) { atomicExch(lock, 0); }\n";
  write("lock.cuh", header);
  write("b.cu", R"(#include "lock.cuh"
__global__ void other(int *lock, int *sum) {
  take(lock);
  if (++*sum > 0) *lock = atomicAdd(sum + 1, 1) & 0;
}
)");
  repaired("#include \"lock.cuh\"\n" + lockedSum);
  EXPECT_EQ(read("lock.cuh"), header);
}

TEST_F(RepairSafety, ChoosesABarrierThatALargerBlockCanUse) {
  EXPECT_THAT(repaired(R"(#ifndef THREADS
#define THREADS 32
#endif
__global__ void k(int *data, int *count, int *out) {
  data[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  if (threadIdx.x == 0) {
    __threadfence();
    if (atomicAdd(count, 1) == gridDim.x - 1) {
      __threadfence();
      for (int i = 0; i < gridDim.x * blockDim.x; ++i) *out += data[i];
    }
  }
}
void run(int *data, int *count, int *out) { k<<<8, THREADS>>>(data, count, out); }
)"),
              HasSubstr("__syncthreads();"));
}

TEST_F(RepairSafety, LeavesWhatRestsOnTheOrderAmongItsWords) {
  const char *peterson = R"(int me = blockIdx.x;
  words[me] = 1; turn = 1 - me; __threadfence();
  while (words[1 - me] && turn == 1 - me) {}
  data[0] += 1;
  words[me] = 0;)";
  const char *splitter = R"(int me = blockIdx.x + 1;
  turn = me;
  if (words[0] != 0) return;
  words[0] = me;
  if (turn != me) return;
  data[0] += 1;
  words[0] = 0;)";
  const char *hazard = R"(if (blockIdx.x == 0) {
    for (int round = 1; round < n; ++round) {
      while (words[1] == (round & 1) + 1) {}
      data[round & 1] = round;
      turn = round & 1;
    }
  } else {
    int seen;
    do { seen = turn; words[1] = seen + 1; } while (turn != seen);
    *out = data[seen];
    words[1] = 0;
  })";
  for (std::string body : {peterson, splitter, hazard})
    expectNoRepair("__device__ volatile int words[2], turn;\n__device__ int data[2];\n"
                   "__global__ void k(int *out, int n) {\n" +
                       body + "\n}\nvoid run(int *out) { k<<<2, 1>>>(out, 9); }\n",
                   "an order among those words");
}

TEST_F(RepairSafety, VolatileDataGetsItsAcquireAlongWithTheRelease) {
  repaired(R"(__global__ void k(unsigned *count, volatile float *parts, float *out) {
  if (threadIdx.x != 0) return;
  parts[blockIdx.x] = 1;
  if (atomicInc(count, gridDim.x) == gridDim.x - 1)
    for (int block = 0; block < gridDim.x; ++block) *out += parts[block];
}
)");
  EXPECT_THAT(warnings({"--strict"}), testing::IsEmpty());
}

TEST_F(RepairSafety, ALockInAnotherProcessesMemoryGetsSystemScope) {
  std::string text = repaired(R"(struct Tally { int lock, sum; };
__global__ void k(Tally *tally) {
  while (atomicCAS(&tally->lock, 0, 1) != 0) {}
  tally->sum += 1;
  atomicExch(&tally->lock, 0);
}
void run(cudaIpcMemHandle_t handle) {
  Tally *tally;
  cudaIpcOpenMemHandle((void **)&tally, handle, cudaIpcMemLazyEnablePeerAccess);
  k<<<8, 1>>>(tally);
}
)");
  EXPECT_THAT(
      text, testing::AllOf(HasSubstr("scoped::system"), testing::Not(HasSubstr("scoped::device"))));
  EXPECT_THAT(warnings(), testing::IsEmpty());
}

TEST_F(RepairSafety, TakesTheScopeOfTheFarthestReader) {
  EXPECT_THAT(repaired(R"(__managed__ int data;
__managed__ volatile int flag;
__global__ void k(int *out) {
  if (blockIdx.x == 0) { data = 1; flag = 1; }
  else { while (!flag) {} __threadfence(); *out = data; }
}
int run(int *out) {
  k<<<2, 1>>>(out);
  while (!flag) {}
  __sync_synchronize();
  return data;
}
)"),
              HasSubstr("(scoped::release, scoped::system)"));
}

TEST_F(RepairSafety, LeavesASignalForWhatUnseenCodeWrites) {
  expectNoRepair(R"(__device__ void fill(int *tile);
__global__ void k(int *tile, int *size, int *flag, int *out) {
  if (blockIdx.x == 0) {
    fill(tile);
    if (threadIdx.x == 0) { *size = 1; atomicExch(flag, 1); }
  } else {
    while (!atomicOr(flag, 0)) {}
    __threadfence();
    out[threadIdx.x] = *size + tile[threadIdx.x];
  }
}
)",
                 unproved);
}

TEST_F(RepairSafety, LeavesASwapLoopThatTellsItsWaysOutApart) {
  std::string source = R"(__global__ void k(int *epoch, int *members, int next) {
  bool isCurrent = false;
  for (int seen = atomicOr(epoch, 0); seen < next;) {
    int found = atomicCAS(epoch, seen, next);
    if (found == next) { isCurrent = true; break; }
    seen = found;
  }
  if (isCurrent) atomicAdd(members, 1);
}
)";
  EXPECT_EQ(repaired(source), source);
}

TEST_F(RepairSafety, LeavesALockThatHostThreadsMayGiveToSeveralGpus) {
  expectNoRepair(R"(__global__ void k(int *lock, int *sum) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  *sum += 1;
  atomicExch(lock, 0);
}
void run(int *lock, int *sum) {
#pragma omp parallel for
  for (int gpu = 0; gpu < 2; ++gpu) {
    cudaSetDevice(gpu);
    k<<<4, 1>>>(lock, sum);
    cudaDeviceSynchronize();
  }
}
)",
                 "host code that is not followed");
}

TEST_F(RepairSafety, LeavesAWordThatTheHostMayPollOutOfSight) {
  expectNoRepair(R"(struct Progress { volatile int done; int values[64]; };
__global__ void k(Progress *p) {
  if (threadIdx.x != 0) return;
  while (p->done != blockIdx.x) {}
  p->values[blockIdx.x + 1] = p->values[blockIdx.x] + 1;
  p->done = blockIdx.x + 1;
}
Progress *pinned;
void start() { cudaMallocHost(&pinned, sizeof *pinned); k<<<8, 1>>>(pinned); }
int fetch(int i) { while (pinned->done < i) {} __sync_synchronize(); return pinned->values[i]; }
)",
                 "host code that is not followed");
}

TEST_F(RepairSafety, LeavesAFlagThatAnotherKernelClearsPlainly) {
  expectNoRepair(R"(__global__ void finish(int *busy, int *data) { *data = 1; *busy = 0; }
__global__ void await(volatile int *busy, int *data, int *out) { while (*busy) {} *out = *data; }
)",
                 "would still race");
}

TEST_F(RepairSafety, LeavesReadersInTheBranchThatTheWaiterDoesNotTake) {
  expectNoRepair(R"(__global__ void k(int *head, int *body, int *flag, int *out) {
  if (blockIdx.x == 0) {
    if (threadIdx.x == 0) { *head = 1; body[1] = 2; atomicExch(flag, 1); }
  } else if (threadIdx.x == 0) {
    while (atomicAdd(flag, 0) == 0) {}
    *out = *head;
  } else {
    out[threadIdx.x] = body[threadIdx.x];
  }
}
)",
                 "in different branches");
}

TEST_F(RepairSafety, AddsNoBarrierWhileAnArrivalAtBarrierZeroIsPending) {
  expectNoRepair(R"(__global__ void k(int *parts, int *count, int *out) {
  if (threadIdx.x < 32) asm volatile("bar.arrive 0, 64;" ::: "memory");
  parts[blockIdx.x * 64 + threadIdx.x] = 1;
  if (threadIdx.x == 0 && atomicAdd(count, 1) == gridDim.x - 1) *out = parts[5];
  if (threadIdx.x >= 32) asm volatile("bar.sync 0, 64;" ::: "memory");
}
)",
                 "could stop a thread");
}

TEST_F(RepairSafety, KeepsAFloatMaximumWhoseWordMayHoldANan) {
  std::string source = R"(__global__ void k(float *most, const float *in) {
  float v = in[threadIdx.x];
  if (v >= 0) atomicMax((int *)most, __float_as_int(v));
  else atomicMin((unsigned *)most, __float_as_uint(v));
  if (v != v) atomicExch((int *)most, 0x7fffffff);
}
)";
  EXPECT_EQ(repaired(source), source);
}

TEST_F(RepairSafety, AcquiresAfterAScanOfFurtherFlags) {
  EXPECT_THAT(repaired(R"(__global__ void k(int *data, volatile int *ready, int *out, int n) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x < n) {
    data[blockIdx.x] = 1;
    ready[blockIdx.x] = 1;
    return;
  }
  while (!ready[0]) {}
  int end = 1;
  while (end < n && ready[end]) ++end;
  for (int i = 0; i < end; ++i) out[i] = data[i];
}
)"),
              HasSubstr("++end;\n  scoped::atomic_thread_fence(scoped::acquire"));
}

TEST_F(RepairSafety, UsesSeqCstIfAnyPeerFencesAcrossABarrier) {
  EXPECT_THAT(repaired(R"(__global__ void k(int *head, int *body, int *done, int *out) {
  if (blockIdx.x == 0) {
    if (threadIdx.x == 0) { *head = 1; __threadfence(); atomicAdd(done, 1); }
  } else if (blockIdx.x == 1) {
    body[threadIdx.x] = 2;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(done, 1);
  } else if (threadIdx.x == 0) {
    while (atomicAdd(done, 0) < 2) {}
    *out = *head + body[5];
  }
}
)"),
              HasSubstr("atomic_thread_fence(scoped::seq_cst"));
}

TEST_F(RepairSafety, LeavesDataThatMayBeReadThroughTheReadOnlyCache) {
  expectNoRepair(R"(__global__ void k(int *row, int **slot, volatile int *flag, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) { *row = 1; *slot = row; *flag = 1; }
  else { while (!*flag) {} *out = __ldg(*slot); }
}
)",
                 "no fence may refresh this load");
}

TEST_F(RepairSafety, LeavesAFlagWhoseNewsPassesThroughMemory) {
  expectNoRepair(R"(__global__ void k(int *data, volatile int *flag, int *seen, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) { *data = 1; *flag = 1; }
  else if (blockIdx.x == 1) { while (!*flag) {} out[0] = *data; }
  else if (blockIdx.x == 2) { *seen = *flag; if (*seen) out[1] = *data; }
}
)",
                 "another part of this hand-off");
}

TEST_F(RepairSafety, LeavesARetryTestThatTheLoopAlsoUsesForItsWork) {
  std::string source = R"(__global__ void k(unsigned *mask, unsigned *count) {
  unsigned old = atomicOr(mask, 0), assumed, wanted;
  do {
    assumed = old;
    wanted = assumed | 1u << blockIdx.x;
    old = atomicCAS(mask, assumed, wanted);
    if (old == wanted) atomicAdd(count, 1);
  } while (old != wanted);
}
)";
  EXPECT_EQ(repaired(source), source);
}

TEST_F(RepairSafety, LeavesAReaderWriterLockThatTestsByAnUpdate) {
  expectNoRepair(R"(__global__ void k(int *writer, int *readers, int *data, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) {
    atomicExch(writer, 1);
    __threadfence();
    while (*(volatile int *)readers) {}
    *data += 1;
    atomicExch(writer, 0);
    return;
  }
  for (;;) {
    atomicAdd(readers, 1);
    if (atomicAnd(writer, 1) == 0) break;
    atomicSub(readers, 1);
  }
  out[blockIdx.x] = *data;
  atomicSub(readers, 1);
}
)",
                 "write one word and then go by another");
}

TEST_F(RepairSafety, LeavesAFloatTestThatAlsoStartsItsLoop) {
  std::string source = R"(__device__ void raise(float *most, float value) {
  float old = *most, assumed = nanf("");
  while (old != assumed) {
    assumed = old;
    old = __int_as_float(atomicCAS((int *)most, __float_as_int(assumed), __float_as_int(fmaxf(assumed, value))));
  }
}
)";
  EXPECT_EQ(repaired(source), source);
}

TEST_F(RepairSafety, LeavesALoopThatStepsToAFixedPoint) {
  std::string source = R"(__global__ void jump(int *parent) {
  volatile int *seen = parent;
  int now, next, old;
  do {
    now = seen[threadIdx.x];
    next = seen[now];
    old = atomicCAS(parent + threadIdx.x, now, next);
  } while (old != next);
}
)";
  EXPECT_EQ(repaired(source), source);
}

TEST_F(RepairSafety, LeavesASignalOfTwoSizes) {
  expectNoRepair(R"(__global__ void k(unsigned *flags, int *data, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x < 4) {
    data[blockIdx.x] = 1;
    ((volatile char *)flags)[blockIdx.x] = 1;
  } else {
    while (*(volatile unsigned *)flags != 0x01010101) {}
    *out = data[0] + data[3];
  }
}
)",
                 "at different sizes");
}

TEST_F(RepairSafety, AddsNoBarrierThatLeavesSomeOfTheDataOut) {
  auto program = [](const std::string &writer) {
    return R"(__device__ int flag, data[128], more[128], *alias;
__global__ void k(int *out) {
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    )" + writer +
           R"(
  } else {
    while (atomicAdd(&flag, 0) == 0) {}
    __threadfence();
    out[t] = data[t] + more[t];
  }
}
void run(int *out) { k<<<2, 128>>>(out); }
)";
  };
  const std::string signal = "if (t == 0) atomicExch(&flag, 1);\n";
  for (const std::string &writer : {"alias[t] = 1;\nif (t < 32) data[t] = 1;\n" + signal,
                                    "data[t] = 1;\nif (t < 64) {\nalias[t] = 1;\n" + signal + "}",
                                    "data[t] = 1;\n" + signal + "else more[t] = 1;",
                                    "data[t] = 1;\n" + signal + "if (t > 0) more[t] = 1;"})
    EXPECT_EQ(repaired(program(writer)), program(writer));
  EXPECT_THAT(repaired(program("more[t] = 1;\ndata[t] = 1;\n" + signal)),
              HasSubstr("__syncthreads();"));
}

TEST_F(RepairSafety, FollowsEveryWordOfAnArrayOfFlags) {
  EXPECT_THAT(repaired(R"(__global__ void k(int *data, int *flags, int *out) {
  if (blockIdx.x < 2) { data[blockIdx.x] = 1; atomicExch(flags + blockIdx.x, 1); return; }
  while (atomicAdd(flags, 0) == 0) {}
  while (atomicAdd(flags + 1, 0) == 0) {}
  *out = data[0] + data[1];
}
void run(int *d, int *f, int *o) { k<<<3, 1>>>(d, f, o); }
)"),
              testing::ContainsRegex("flags \\+ 1.*scoped::acquire"));
}

TEST_F(RepairSafety, LeavesDataFromAnotherBranchThatAnotherBarrierEnds) {
  expectNoRepair(R"(__global__ void k(int *data, int *flag, int *out) {
  if (blockIdx.x != 0) {
    while (atomicAdd(flag, 0) == 0) {}
    out[threadIdx.x] = data[threadIdx.x];
  } else if (threadIdx.x >= 32) {
    data[threadIdx.x] = 1;
    asm volatile("bar.sync 1, 96;" ::: "memory");
  } else if (threadIdx.x == 0) {
    data[0] = 1;
    atomicExch(flag, 1);
  }
}
void run(int *d, int *f, int *o) { k<<<2, 128>>>(d, f, o); }
)",
                 "in different branches");
}

TEST_F(RepairSafety, LeavesDataThatMayBeReadThroughATexture) {
  expectNoRepair(
      R"(__global__ void k(float *data, int *size, int *flag, cudaTextureObject_t view, float *out) {
  if (blockIdx.x == 0) {
    *data = 1;
    *size = 1;
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {}
    *out = *size * tex1Dfetch<float>(view, 0);
  }
}
)",
      "another part of this hand-off");
}

TEST_F(RepairSafety, TakesThePeersScope) {
  EXPECT_THAT(
      repaired(R"(__global__ void post(int *data, volatile int *flag) { *data = 1; *flag = 1; }
__global__ void await(int *data, volatile int *flag, int *out) {
  while (*flag == 0) {}
  __threadfence_system();
  *out = *data;
}
)"),
      HasSubstr("(scoped::release, scoped::system)"));
}

TEST_F(RepairSafety, DoesNotHalfMendAReaderWriterLock) {
  expectNoRepair(R"(__global__ void k(int *writer, int *readers, int *data, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) {
    atomicExch(writer, 1);
    while (atomicAdd(readers, 0) != 0) {}
    *data += 1;
    __threadfence();
    atomicExch(writer, 0);
  } else {
    atomicAdd(readers, 1);
    __threadfence();
    if (atomicAdd(writer, 0) == 0) {
      __threadfence();
      out[blockIdx.x] = *data;
    }
    __threadfence();
    atomicSub(readers, 1);
  }
}
)",
                 "also needs a seq_cst fence");
}

TEST_F(RepairSafety, AddsNoBarrierWhileAWarpWaitsForTheOthersElsewhere) {
  for (const std::string late :
       {"", R"(if (threadIdx.x >= 32) asm volatile("barrier.sync 1;" ::: "memory");)"})
    expectNoRepair(R"(__global__ void k(int *parts, int *count, int *out) {
  if (threadIdx.x < 32) asm volatile("barrier.sync 1;" ::: "memory");
  parts[blockIdx.x * 64 + threadIdx.x] = 1;
  if (threadIdx.x == 0 && atomicAdd(count, 1) == gridDim.x - 1) *out = parts[5];
  )" + late + "\n}\n",
                   unproved);
}

TEST_F(RepairSafety, ALaunchMaySpellOutADimensionThatTheKernelNeverReads) {
  EXPECT_THAT(repaired(R"(__device__ int total[4], lock[4];
__global__ void k() {
  while (atomicCAS_block(&lock[blockIdx.x], 0, 1)) {}
  total[blockIdx.x] += 1;
  atomicExch_block(&lock[blockIdx.x], 0);
}
void run(int rows) { k<<<dim3(4, rows), 1>>>(); }
)"),
              testing::AllOf(testing::HasSubstr("scoped::release"),
                             testing::Not(testing::HasSubstr("block)"))));
}

} // namespace
} // namespace fencelint::test
