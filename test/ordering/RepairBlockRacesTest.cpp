// A repair must not leave its data to a race among the threads of one block.

#include "test/ordering/RepairSafety.h"

namespace fencelint::test {
namespace {

class RepairBlockRaces : public RepairSafety {
protected:
  /// `withBarrier` puts a statement where the barrier belongs.
  void expectRepairOnlyWithBarrier(const auto &withBarrier) const {
    expectNoRepair(withBarrier(""), unproved);
    expectRepair(withBarrier("__syncthreads();"));
  }

  /// Block 0 runs `writer` and signals; block 1 waits and runs `reader`.
  static std::string handOff(const std::string &writer,
                             const std::string &reader = "out[t] = data[t];") {
    return R"(__device__ int flag, data[128];
__global__ void k(int *out, int n) {
  extern __shared__ int tile[];
  volatile int *staged = tile;
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    )" + writer +
           R"(
    __syncthreads();
    if (t == 0) atomicExch(&flag, 1);
  } else {
    if (t == 0) while (!atomicAdd(&flag, 0)) {}
    __syncthreads();
    )" + reader +
           R"(
  }
}
void run(int *out, int n) { k<<<2, 128, 1024>>>(out, n); }
)";
  }
};

TEST_F(RepairBlockRaces, TwoStoresToTheDataNeedABarrier) {
  expectNoRepair(handOff("data[t] = 0; if (t == 0) data[n] = 1;"), unproved);
  expectRepair(handOff("data[t] = 0; __syncthreads(); if (t == 0) data[n] = 1;"));
}

TEST_F(RepairBlockRaces, TheDataIsNotClearedWhileOthersReadIt) {
  expectNoRepair(handOff("data[t] = t;", "out[t] = data[127 - t]; data[t] = 0;"), unproved);
  expectRepair(handOff("data[t] = t;", "out[t] = data[127 - t]; __syncthreads(); data[t] = 0;"));
}

TEST_F(RepairBlockRaces, TwoArmsOfABranchRunSideBySide) {
  expectNoRepair(
      handOff("data[t] = t;", "if (t < 32) tile[t] = data[t]; else out[t] = tile[t % 32];"),
      unproved);
}

TEST_F(RepairBlockRaces, VolatileDoesNotJoinTwoWarps) {
  expectNoRepair(handOff("staged[t] = t; data[t] = staged[127 - t];"), unproved);
  expectNoRepair(handOff("staged[t] = t; __syncwarp(); data[t] = staged[127 - t];"), unproved);
}

TEST_F(RepairBlockRaces, ABarrierForAPartJoinsOnlyThatPart) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("tile[t] = t; " + barrier + " data[t] = tile[t ^ 16];");
  };
  expectRepair(withBarrier("__syncwarp();"));
  expectNoRepair(withBarrier("__syncwarp(t & 16 ? 0xffff0000 : 0xffff);"), unproved);
  expectNoRepair(handOff(R"(tile[t] = t;
    asm volatile("bar.sync %0, 64;" :: "r"(1 + t / 64) : "memory");
    data[t] = tile[127 - t];)"),
                 unproved);
}

TEST_F(RepairBlockRaces, AnOffsetStartsASecondArrayOnlyWhereTheFirstEnds) {
  expectNoRepair(handOff("tile[t] = t; data[t] = tile[t + n];"), unproved);
  auto filling = [](const std::string &condition) {
    return handOff("int *second = tile + n; if (" + condition +
                   ") tile[t] = t; data[t] = second[t];");
  };
  expectRepair(filling("t < n"));
  expectNoRepair(filling("true"), unproved);
  expectNoRepair(filling("t < 2 * n"), unproved);
  expectNoRepair(handOff("data[t] = t;", R"(int *upper = data + n;
    if (t < n) upper[t] += data[t];
    if (t == 0) for (int i = n; i < 128; ++i) *out += data[i];)"),
                 unproved);
}

TEST_F(RepairBlockRaces, OneLookAtASharedCountWaitsForNobody) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("atomicAdd(tile, t); " + barrier + " if (t == 0 && *staged > 0) data[0] = 1;");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, TwoCountersGiveOutTheSamePlaces) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("out[atomicAdd(tile, 1)] = t; " + barrier +
                       " data[t] = out[atomicAdd(tile + 1, 1)];",
                   "tile[t] = data[t];");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, ASharedVariableIsNotSetUpWhileOthersSetIt) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("__shared__ int isBad; if (t == 0) isBad = 0; " + barrier +
                   " if (t == n) isBad = 1; __syncthreads(); data[t] = isBad;");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, VolatileDoesNotJoinAWarpsLanes) {
  expectNoRepair(handOff("staged[t] = t; data[t] = staged[t ^ 1];"), unproved);
  expectRepair(handOff("staged[t] = t; __syncwarp(); data[t] = staged[t ^ 1];"));
}

TEST_F(RepairBlockRaces, AnUpdateThatCollectsWaitsForThoseThatGather) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("tile[1 + t] = atomicOr(tile, t); " + barrier +
                   " if (t == 0) data[0] = atomicAnd(tile, 0);");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, AStagedMessageIsNotReplacedWhileOthersReadIt) {
  auto withBarrier = [](const std::string &barrier) {
    return R"(__device__ int flags[8], data[8];
__global__ void k(int *out) {
  extern __shared__ int message[];
  int t = threadIdx.x;
  for (int i = 0; i < 8; ++i)
    if (blockIdx.x == 0) {
      if (t == 0) { data[i] = i; atomicExch(&flags[i], 1); }
    } else {
      if (t == 0) { while (!atomicAdd(&flags[i], 0)) {} message[0] = data[i]; }
      __syncthreads();
      out[i * 128 + t] = message[0];
      )" + barrier +
           R"(
    }
}
void run() { int *out; cudaMalloc(&out, 4096); k<<<2, 128, 4>>>(out); }
)";
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, ALocksDataIsNotUsedOnceItIsGivenBack) {
  auto locking = [](const std::string &word, const std::string &barrier) {
    return R"(__global__ void k(int *locks, int *sums, int *out) {
  int at = )" +
           word + R"(;
  while (atomicCAS(&locks[at], 0, 1)) {}
  sums[at] += threadIdx.x;
  atomicExch(&locks[at], 0);
  )" + barrier +
           R"(
  out[blockIdx.x * 128 + threadIdx.x] = sums[at];
}
void run(int *locks, int *sums, int *out) { k<<<8, 128>>>(locks, sums, out); }
)";
  };
  expectNoRepair(locking("blockIdx.x", ""), unproved);
  expectNoRepair(locking("blockIdx.x", "__syncwarp();"), unproved);
  expectRepair(locking("blockIdx.x", "__syncthreads();"));
  expectNoRepair(locking("0", "__syncthreads();"), unproved);
}

TEST_F(RepairBlockRaces, AReductionStaysInItsWarpOnlyFromAStrideOfSixteen) {
  auto from = [](const std::string &stride) {
    return handOff("staged[t] = t; __syncwarp(); for (int i = " + stride + R"(; i > 0; i >>= 1) {
      if (t % 32 < i) staged[t] += staged[t + i];
      __syncwarp();
    }
    data[t] = staged[t];)");
  };
  expectRepair(from("16"));
  expectNoRepair(from("32"), unproved);
}

TEST_F(RepairBlockRaces, ALoopsBoundInSharedMemoryIsNoWait) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("data[t] = t;", "if (t == 0) *staged = data[0]; " + barrier +
                                       " for (int i = t; i < *staged; i += 128) out[i] = i;");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, ASharedCounterIsSetUpBeforeItsTicketsAndReadAfterThem) {
  auto withBarriers = [](const std::string &before, const std::string &after) {
    return handOff("__shared__ int count; if (t == 0) count = 0; " + before +
                   " if (t < n) tile[atomicAdd(&count, 1)] = t; " + after + " data[t] = count;");
  };
  expectNoRepair(withBarriers("", "__syncthreads();"), unproved);
  expectNoRepair(withBarriers("__syncthreads();", ""), unproved);
  expectRepair(withBarriers("__syncthreads();", "__syncthreads();"));
}

TEST_F(RepairBlockRaces, AWaitForAnotherBlockDoesNotOrderTheOwn) {
  auto kernel = [](const std::string &body) {
    return R"(__device__ int flags[8], cells[1025];
__global__ void k(int *out, const int *isRoot) {
  int t = threadIdx.x, b = blockIdx.x, i = b * 128 + t;
  )" + body +
           R"(
}
void run(int *out, const int *isRoot) { k<<<8, 128>>>(out, isRoot); }
)";
  };
  auto filling = [&](const std::string &barrier) {
    return kernel(
        R"(if (i == 0) { for (int j = 0; j < 1024; ++j) cells[j] = -1; atomicExch(flags, 1); }
  if (b != 0) while (!atomicAdd(flags, 0)) {}
  )" + barrier +
        " cells[i] = i;");
  };
  expectNoRepair(filling(""), unproved);
  expectRepair(filling("__syncthreads();"));
  expectNoRepair(kernel(R"(if (t == 0) { cells[b] = b; atomicExch(&flags[b], 1); }
  if (b == 0) return;
  while (!atomicAdd(&flags[b - 1], 0)) {}
  for (int j = b - 1; j <= b; ++j) out[i] += cells[j];)"),
                 unproved);
  expectNoRepair(kernel(R"(if (isRoot[b]) { cells[t] = t; atomicAdd(flags, 1); }
  else while (atomicAdd(flags, 0) < 128) {}
  out[i] = cells[127 - t];)"),
                 unproved);
}

TEST_F(RepairBlockRaces, NoThreadPollsAgainBeforeItsLeaderHasShutTheWord) {
  auto turns = [](const std::string &turn, const std::string &next, const std::string &barrier) {
    return R"(__device__ int turn, cells[128];
__global__ void k() {
  int t = threadIdx.x, b = blockIdx.x;
  for (int i = 0; i < 8; ++i) {
    while (atomicAdd(&turn, 0) != )" +
           turn + R"() {}
    cells[t] += b;
    __syncthreads();
    if (t == 0) atomicExch(&turn, )" +
           next + ");\n    " + barrier + R"(
  }
}
void run() { k<<<2, 128>>>(); }
)";
  };
  expectNoRepair(turns("b", "1 - b", ""), unproved);
  expectNoRepair(turns("b", "1 - b", "__syncwarp();"), unproved);
  expectRepair(turns("b", "1 - b", "__syncthreads();"));
  expectRepair(turns("2 * i + b", "2 * i + b + 1", ""));
}

TEST_F(RepairBlockRaces, BuffersThatTradePlacesMeetInTheNextRound) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("data[t] = t;", R"(int *from = data, *to = out;
    for (int i = 0; i < n; ++i) {
      to[t] = from[127 - t];
      )" + barrier + R"(
      int *old = from; from = to; to = old;
    })");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, AChoiceOfBuffersHidesNoRace) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("data[t] = t;",
                   "int left = t > 0 ? data[t - 1] : out[n]; " + barrier + " data[t] = left;");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, WinningUnderALockOwnsNothingAfterIt) {
  expectNoRepair(R"(__device__ int lock, best, winner;
__global__ void k(const int *in) {
  int value = in[blockIdx.x];
  while (atomicCAS(&lock, 0, 1)) {}
  bool wins = value > best;
  if (wins) { best = value; winner = -1; }
  atomicExch(&lock, 0);
  if (wins) winner = blockIdx.x;
}
void run(const int *in) { k<<<8, 1>>>(in); }
)",
                 unproved);
}

TEST_F(RepairBlockRaces, BuffersThatTradePlacesMeetAfterTheLastRound) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff(R"(int *from = out, *to = data;
    for (int i = 0; i < n; ++i) {
      __syncthreads();
      to[t] = from[127 - t];
      int *old = from; from = to; to = old;
    })" + barrier + " tile[t] = from[127 - t];",
                   "tile[t] = data[t];");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, PointersThatTradePlacesInOneBufferMayOverlap) {
  expectNoRepair(handOff(R"(int *from = tile, *to = tile + 1;
    for (int i = 0; i < n; ++i) {
      to[t] = from[t];
      __syncthreads();
      int *old = from; from = to; to = old;
    }
    data[t] = t;)"),
                 unproved);
}

TEST_F(RepairBlockRaces, CountersOfTwoWarpsGiveOutTheSamePlaces) {
  expectNoRepair(handOff("int at = atomicAdd(tile + t / 32, 1); data[at] = t; out[t] = data[at];",
                         "tile[t] = data[t];"),
                 unproved);
}

TEST_F(RepairBlockRaces, ATicketOwnsNoPlaceButItsOwn) {
  expectNoRepair(handOff("if (atomicAdd(tile, 1) < n) { data[t] = t; out[t] = data[127 - t]; }",
                         "tile[t] = data[t];"),
                 unproved);
  expectNoRepair(handOff("int at = atomicAdd(tile, 1); data[at] = t; out[t] = data[at - 1];",
                         "tile[t] = data[t];"),
                 unproved);
  expectRepair(handOff("int at = atomicAdd(tile, 1); data[at] = t; out[t] = data[at];",
                       "tile[t] = data[t];"));
}

TEST_F(RepairBlockRaces, GlobalScratchIsNotReplacedWhileOthersReadIt) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("data[t] = out[127 - t]; " + barrier + " out[t] = 0;", "tile[t] = data[t];");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, ASharedCounterIsNotSummedByAnAtomicWhileOthersDraw) {
  for (const std::string sum : {"*staged", "atomicAdd(tile, 0)", "atomicExch(tile, 0)"}) {
    auto withBarrier = [&](const std::string &barrier) {
      return handOff("out[atomicAdd(tile, 1)] = t; " + barrier + " if (t == 0) data[0] = " + sum +
                         ";",
                     "tile[t] = data[t];");
    };
    expectRepairOnlyWithBarrier(withBarrier);
  }
}

TEST_F(RepairBlockRaces, AWorkCounterIsNotResetWhileOthersDraw) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("for (int i; (i = atomicAdd(tile, 1)) < 128;) data[i] = i; " + barrier +
                   " if (t == 0) atomicExch(tile, 0);");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, ABlocksOwnGlobalCountIsNotTakenWhileOthersAdd) {
  expectNoRepair(handOff("atomicAdd(out, t); if (t == 0 && atomicExch(out, 0) > 0) data[0] = 1;",
                         "tile[t] = data[t];"),
                 unproved);
}

TEST_F(RepairBlockRaces, ABlocksOwnGlobalWordIsLikeAShared) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("volatile int *length = out; if (t == 0) *length = n; " + barrier +
                       " if (t < *length) data[t] = t;",
                   "tile[t] = data[t];");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, ATreeReductionNeedsABarrierInEachRound) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff(R"(tile[t] = t;
    __syncthreads();
    for (int i = 64; i > 0; i >>= 1) {
      if (t < i) tile[t] += tile[t + i];
      )" + barrier +
                   R"(
    }
    if (t == 0) data[0] = tile[0];)");
  };
  expectNoRepair(withBarrier(""), unproved);
  expectNoRepair(withBarrier("__syncwarp();"), unproved);
  expectRepair(withBarrier("__syncthreads();"));
}

TEST_F(RepairBlockRaces, AWarpDoesNotReduceInPlaceWithEveryLane) {
  expectNoRepair(handOff(R"(staged[t] = t;
    __syncthreads();
    if (t < 32) { staged[t] += staged[t + 16]; __syncwarp(); }
    if (t == 0) data[0] = staged[0];)"),
                 unproved);
}

TEST_F(RepairBlockRaces, SharedMemoryOfAnyKindIsNotReplacedWhileOthersReadIt) {
  for (const std::string array : {"staged", "(tile + n)"}) {
    auto withBarrier = [&](const std::string &barrier) {
      return handOff(array + "[t] = t; __syncthreads(); data[t] = " + array + "[127 - t]; " +
                     barrier + array + "[t] = 0;");
    };
    expectRepairOnlyWithBarrier(withBarrier);
  }
}

TEST_F(RepairBlockRaces, TwoStoresToGlobalScratchNeedABarrier) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("out[t] = 0; " + barrier +
                       " if (t == 0) out[n] = 1; __syncthreads(); data[t] = out[t];",
                   "tile[t] = data[t];");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, ACounterThatGoesBothWaysGivesAPlaceOutTwice) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("out[atomicAdd(tile, 1)] = t; " + barrier +
                       " data[t] = out[atomicSub(tile, 1) - 1];",
                   "tile[t] = data[t];");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, TwoCountersInOneArrayGiveOutTheSamePlaces) {
  auto withBarrier = [](const std::string &barrier) {
    return handOff("__shared__ int ends[2][2]; out[atomicAdd(&ends[n][0], 1)] = t; " + barrier +
                       " data[t] = out[atomicAdd(&ends[n][1], 1)];",
                   "tile[t] = data[t];");
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, TheLastBlockGathersBeforeItLooks) {
  auto withBarrier = [](const std::string &barrier) {
    return R"(__device__ int done, best, parts[32];
__global__ void k(const int *in, int *out) {
  __shared__ bool isLast;
  int t = threadIdx.x;
  if (t == 0) {
    parts[blockIdx.x] = in[blockIdx.x];
    __threadfence();
    isLast = atomicAdd(&done, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!isLast) return;
  int part = parts[t];
  atomicMin(&best, part);
  )" + barrier +
           R"(
  if (part == *(volatile int *)&best) out[t] = 1;
}
void run(const int *in, int *out) { k<<<32, 32>>>(in, out); }
)";
  };
  expectNoRepair(withBarrier(""), unproved);
  EXPECT_THAT(repaired(withBarrier("__syncthreads();")), testing::HasSubstr("scoped::acquire"));
}

TEST_F(RepairBlockRaces, UnseenCodeMayTouchWhatOtherThreadsDo) {
  auto calling = [](const std::string &body) {
    return "__device__ int sum(int *);\n" + handOff(body);
  };
  expectNoRepair(calling("tile[t] = t; if (t == 0) data[0] = sum(tile);"), unproved);
  expectNoRepair(calling("if (t == 0) sum(tile); data[t] = tile[t];"), unproved);
  expectRepair(calling("tile[t] = t; __syncthreads(); if (t == 0) data[0] = sum(tile);"));
}

TEST_F(RepairBlockRaces, APointerFromMemoryMayLeadToWhatOtherThreadsRead) {
  for (const std::string index : {"t", "atomicAdd(tile, 1)"})
    expectRepairOnlyWithBarrier([&](const std::string &barrier) {
      return "__device__ int *scratch;\n" +
             handOff("scratch[" + index + "] = t; " + barrier + " data[t] = out[127 - t];",
                     "tile[t] = data[t];");
    });
}

TEST_F(RepairBlockRaces, AWordThatATablePicksMayBeAnotherBlocks) {
  auto withBarrier = [](const std::string &barrier) {
    return R"(__device__ int ready[1024], cells[1024], neighbours[8];
__global__ void k(int *out) {
  __shared__ int tile[128];
  int t = threadIdx.x, b = blockIdx.x, other = neighbours[b];
  tile[t] = t;
  )" + barrier +
           R"(
  cells[b * 128 + t] = t;
  atomicExch(&ready[b * 128 + t], 1);
  while (!atomicAdd(&ready[other * 128 + t], 0)) {}
  out[b * 128 + t] = cells[other * 128 + t] + tile[127 - t];
}
void run(int *out) { k<<<8, 128>>>(out); }
)";
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, ACountIsNotChangedWhileOthersGoByIt) {
  for (const std::string change : {"count = 0;", "atomicAdd(&count, 128);"}) {
    auto withBarrier = [&](const std::string &barrier) {
      return handOff(R"(__shared__ int count;
    if (t < n) tile[atomicAdd(&count, 1)] = t;
    __syncthreads();
    if (t < count) data[t] = tile[t];
    )" + barrier + " if (t == 0) " +
                     change);
    };
    expectRepairOnlyWithBarrier(withBarrier);
  }
}

TEST_F(RepairBlockRaces, ASharedWordIsSetUpEvenIfAWaitAcceptsThatValue) {
  auto withBarrier = [](const std::string &barrier) {
    return R"(__global__ void k(int *out) {
  __shared__ volatile int turn;
  __shared__ int data;
  if (threadIdx.x == 0) turn = 0;
  )" + barrier +
           R"(
  if (threadIdx.x == 0) { while (turn != 0) {} data = 1; turn = 1; }
  if (threadIdx.x == 32) { while (turn != 1) {} out[blockIdx.x] = data; }
}
void run(int *out) { k<<<32, 64>>>(out); }
)";
  };
  EXPECT_EQ(repaired(withBarrier("")), withBarrier(""));
  expectRepair(withBarrier("__syncthreads();"));
}

TEST_F(RepairBlockRaces, ALeaderDoesNotMoveAListsEndWhileOthersLookAtIt) {
  auto withBarrier = [](const std::string &barrier) {
    return R"(__device__ int lock, size, list[8192];
__global__ void k() {
  if (threadIdx.x == 0) while (atomicCAS(&lock, 0, 1)) {}
  __syncthreads();
  int n = *(volatile int *)&size;
  if (n < 8192) list[n + threadIdx.x] = blockIdx.x;
  )" + barrier +
           R"(
  if (threadIdx.x == 0) atomicAdd(&size, 128);
  __syncthreads();
  if (threadIdx.x == 0) atomicExch(&lock, 0);
}
void run() { k<<<64, 128>>>(); }
)";
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, AThreadThatReturnsFirstOrdersNothingByABarrier) {
  expectRepair(handOff("data[t] = t;", R"(tile[t] = data[t];
    for (int i = t; i < n; i += 128) out[i] = 0;
    __syncthreads();
    data[t] = tile[127 - t];)"));
  for (const std::string leaves : {"t >= 32", "t >= n"}) {
    auto withBarrier = [&](const std::string &barrier) {
      return handOff("data[t] = t;", "tile[t] = data[t]; " + barrier + " if (" + leaves +
                                         ") return; __syncthreads(); out[t] = tile[127 - t];");
    };
    expectRepairOnlyWithBarrier(withBarrier);
  }
}

TEST_F(RepairBlockRaces, AHolderOwnsNothingOnceItHasUnlocked) {
  auto afterLock = [](const std::string &use) {
    return R"(__device__ int claims;
__global__ void k(int *out) {
  __shared__ int lock, size, list[64];
  int t = threadIdx.x;
  if (t == 0) { lock = 0; size = 0; }
  __syncthreads();
  while (atomicCAS(&lock, 0, 1)) {}
  int at = size++;
  list[at] = t;
  atomicExch(&lock, 0);
  )" + use +
           R"(
}
void run(int *out) { k<<<1, 64>>>(out); }
)";
  };
  for (const std::string use :
       {"out[t] = list[63 - at];", "out[t] = list[at + 1];", "if (at == 0) *out = list[5];",
        "if (t == 0 && atomicAdd(&claims, 1) >= 3) *out = list[5];",
        "if (atomicAdd(&claims, 1) < 4) out[t] = list[5];", "if (at == 1) *out = list[5];",
        "if (at == t) out[t] = list[5];", "if (atomicAdd(&claims, 1) == 0) *out = list[5];",
        R"(while (atomicCAS(&claims, 0, 1)) {}
  *out += 1;
  atomicExch(&claims, 0);
  out[1 + t] = list[5];)"})
    expectNoRepair(afterLock(use), unproved);
  expectRepair(afterLock("__syncthreads(); out[t] = list[63 - at];"));
}

TEST_F(RepairBlockRaces, ArgumentsFromOneAllocationMayOverlap) {
  auto withBarrier = [](const std::string &barrier) {
    return R"(__device__ int flag, data[64];
__global__ void k(int *low, int *high, int *out) {
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    low[t] = t;
    )" + barrier +
           R"(
    data[t] = high[t];
    __syncthreads();
    if (t == 0) atomicExch(&flag, 1);
  } else {
    while (!atomicAdd(&flag, 0)) {}
    out[t] = data[t];
  }
}
void run(int *scratch, int *out) { k<<<2, 64>>>(scratch, scratch + 32, out); }
)";
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, AChainIntoTheNextRoundOrdersNothingInThisOne) {
  auto withBarrier = [](const std::string &barrier) {
    return R"(__device__ int lock, total;
__global__ void k(int n) {
  __shared__ int keys[128];
  int t = threadIdx.x;
  for (int round = 0; round < n; ++round) {
    __syncthreads();
    keys[t] = round;
    )" + barrier +
           R"(
    int key = keys[127 - t];
    while (atomicCAS(&lock, 0, 1)) {}
    total += key;
    atomicExch(&lock, 0);
  }
}
void run(int n) { k<<<2, 128>>>(n); }
)";
  };
  expectRepairOnlyWithBarrier(withBarrier);
}

TEST_F(RepairBlockRaces, OneLookAtAGlobalWordWaitsForNobody) {
  for (const std::string look : {"atomicAdd(&word, 0)", "atomicExch(&word, 0)"}) {
    auto withBarrier = [&](const std::string &barrier) {
      return "__device__ int word;\n__device__ int look() { return " + look + "; }\n" +
             R"(__device__ int done, parts[32];
__global__ void k(int *out) {
  __shared__ bool isLast;
  int t = threadIdx.x;
  if (t == 0) { parts[blockIdx.x] = t; isLast = atomicAdd(&done, 1) == gridDim.x - 1; }
  __syncthreads();
  if (!isLast) return;
  atomicMax(&word, parts[t]);
  )" + barrier +
             R"(
  if (t == 0 && look() > 0) *out = 1;
}
void run(int *out) { k<<<32, 32>>>(out); }
)";
    };
    expectNoRepair(withBarrier(""), unproved);
    EXPECT_THAT(repaired(withBarrier("__syncthreads();")), testing::HasSubstr("scoped::acq_rel"));
  }
}

TEST_F(RepairBlockRaces, AThreadMayReadBeyondItsRow) {
  for (const std::string end : {"8", "4 + n"})
    expectRepairOnlyWithBarrier([&](const std::string &barrier) {
      return handOff("int *row = tile + t * 4; for (int i = 0; i < 4; ++i) row[i] = i; " + barrier +
                     " for (int i = 0; i < " + end + "; ++i) data[t] += row[i];");
    });
}

TEST_F(RepairBlockRaces, AShiftFromRunTimeMayBeNegative) {
  expectRepairOnlyWithBarrier([](const std::string &barrier) {
    return handOff("tile[t] = t; " + barrier + " data[t] = tile[t + 128 + n];");
  });
}

TEST_F(RepairBlockRaces, ALaterRoundsTicketMayLeadToTheSamePlace) {
  auto drawing = [](const std::string &ticket, const std::string &reset) {
    return handOff("__shared__ unsigned head; for (int i = 0; i < n; ++i) { int at = " + ticket +
                   "; tile[at] = i; __syncthreads(); " + reset + " data[t] += tile[at]; }");
  };
  expectRepair(drawing("atomicAdd(&head, 1)", ""));
  for (const std::string ticket : {"atomicAdd(&head, 1) % 128", "atomicInc(&head, 127)"})
    expectNoRepair(drawing(ticket, ""), unproved);
  expectNoRepair(drawing("atomicAdd(&head, 1)", "if (t == 0) head = 0; __syncthreads();"),
                 unproved);
}

TEST_F(RepairBlockRaces, ALeaderDoesNotSignalBeforeOthersHaveMarkedTheWord) {
  expectRepairOnlyWithBarrier([](const std::string &barrier) {
    return R"(__device__ int status, data[128];
__global__ void k(const int *in, int *out) {
  int t = threadIdx.x, seen;
  if (blockIdx.x == 0) {
    data[t] = t;
    __syncthreads();
    if (in[t] < 0) atomicOr(&status, 2);
    )" + barrier +
           R"(
    if (t == 0) atomicOr(&status, 1);
  } else {
    while (!((seen = atomicAdd(&status, 0)) & 1)) {}
    out[t] = seen & 2 ? -1 : data[t];
  }
}
void run(const int *in, int *out) { k<<<2, 128>>>(in, out); }
)";
  });
}

TEST_F(RepairBlockRaces, UpdatesCommuteOnlyUnderOneOperator) {
  auto updating = [](const std::string &first, const std::string &second) {
    return handOff(first + "(data + t / 32, t); " + second + "(data + t % 4, t);");
  };
  expectNoRepair(updating("atomicAnd", "atomicOr"), unproved);
  expectNoRepair(updating("atomicOr", "atomicXor"), unproved);
  expectNoRepair(updating("atomicMin", "atomicMax"), unproved);
  expectRepair(updating("atomicMax", "atomicMax"));
  expectRepair(updating("atomicAdd", "atomicSub"));
}

TEST_F(RepairBlockRaces, AHelperMayGatherInOneCallAndCollectInTheNext) {
  expectRepairOnlyWithBarrier([](const std::string &barrier) {
    return "__device__ int raise(int *most, int value) { return atomicMax(most, value); }\n" +
           handOff("raise(tile, t); " + barrier + " data[t] = raise(tile, t);");
  });
}

TEST_F(RepairBlockRaces, TwoResultsOfOneUpdateLetInTwoThreads) {
  auto updating = [](const std::string &update, const std::string &first,
                     const std::string &second) {
    return [=](const std::string &barrier) {
      return handOff("int got = " + update + "; " + first + barrier + second);
    };
  };
  expectRepairOnlyWithBarrier(
      updating("atomicAdd(tile, 1)", "if (got == 0) *data = 1;", "if (got == 127) *data = 2;"));
  expectRepairOnlyWithBarrier(updating("atomicCAS(tile, 0, 1)", "if (got == 0) *data = 1;",
                                       "if (got == 1) atomicAdd(data, 1);"));
}

TEST_F(RepairBlockRaces, TwoTicketsMayFoldToOnePlace) {
  expectNoRepair(handOff(R"(int got = atomicAdd(tile, 1), *place = data + got % 64;
    if (got < 64) *place = 1; else *place += 1;)"),
                 unproved);
}

TEST_F(RepairBlockRaces, TheWinnersOfTwoWordsRunAtOnce) {
  auto winning = [](const std::string &place) {
    return handOff("for (int i = 0; i < 4; ++i) if (atomicCAS(tile + i, 0, 1) == 0) " + place +
                   " += t;");
  };
  expectNoRepair(winning("data[0]"), unproved);
  expectRepair(winning("data[i]"));
}

TEST_F(RepairBlockRaces, ALaunchThatIsNotFollowedMayHaveLargerBlocks) {
  auto launching = [](const std::string &more) {
    return R"(__device__ int flag, data[256];
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    data[threadIdx.x] = 1;
    __syncwarp();
    if (threadIdx.x == 0) atomicExch(&flag, 1);
  } else {
    while (!atomicAdd(&flag, 0)) {}
    out[threadIdx.x] = data[threadIdx.x];
  }
  __syncthreads();
}
void enqueue(void (*kernel)(int *));
void run(int *out, int which) {
  k<<<2, 32>>>(out);
  )" + more +
           "\n}\n";
  };
  auto barriersIn = [&](const std::string &more) {
    return llvm::StringRef(repaired(launching(more))).count("__syncthreads");
  };
  EXPECT_EQ(barriersIn(""), 1U);
  EXPECT_EQ(barriersIn("auto kernel = k; kernel<<<2, 32>>>(out);"), 1U);
  EXPECT_EQ(barriersIn("static void (*table[])(int *) = {k}; table[which]<<<2, 256>>>(out);"), 2U);
  EXPECT_EQ(barriersIn("enqueue(k);"), 2U);
}

TEST_F(RepairBlockRaces, ATicketOwnsNoRunOfPlaces) {
  auto reserving = [](const std::string &count) {
    return handOff("int at = atomicAdd(tile, " + count +
                       "); for (int i = 0; i < 4; ++i) out[at + i] += t; data[t] = t;",
                   "tile[t] = data[t];");
  };
  expectNoRepair(reserving("1"), unproved);
  expectNoRepair(reserving("3"), unproved);
}

TEST_F(RepairBlockRaces, WarpsThatAreABarrierApartMeetElsewhere) {
  const std::string barrier = R"( asm volatile("barrier.sync 0;" ::: "memory"); )";
  expectNoRepair(handOff("if (t >= 64)" + barrier + "data[t] = t;"), unproved);
  expectRepair(handOff(barrier + "data[t] = t;"));
}

TEST_F(RepairBlockRaces, APrintedStringIsRead) {
  expectRepairOnlyWithBarrier([](const std::string &barrier) {
    return "__device__ char text[129];\n" +
           handOff("data[t] = t;",
                   "text[t] = data[t]; " + barrier + R"( if (t == 0) printf("%s", text);)");
  });
}

TEST_F(RepairBlockRaces, BitFieldsBesideEachOtherAreOnePlace) {
  auto setting = [](const std::string &between, const std::string &barrier) {
    return "struct Node { unsigned seen : 8, " + between +
           " score : 24; };\n__device__ Node nodes[64];\n" +
           handOff("if (t < 64) nodes[t].seen = 1; " + barrier +
                   " if (t >= 64) nodes[t - 64].score = n; data[t] = t;");
  };
  expectRepairOnlyWithBarrier([&](const std::string &barrier) { return setting("", barrier); });
  expectRepair(setting(": 0,", ""));
}

TEST_F(RepairBlockRaces, AnyKindOfLockEndsWhereItIsGivenBack) {
  for (const auto &[take, give] : std::map<std::string, std::string>{
           {"while (atomicAdd(&lock, 1)) atomicSub(&lock, 1);", "atomicSub(&lock, 1);"},
           {"while (atomicCAS(&lock, 0, 1)) {}", "if (atomicExch(&lock, 0) != 1) __trap();"}})
    expectNoRepair(
        "__device__ int lock, sum;\n__global__ void k(int *out) {\n  " + take + " sum += 1; " +
            give + "\n  out[threadIdx.x] = sum;\n}\nvoid run(int *out) { k<<<1, 128>>>(out); }\n",
        unproved);
}

TEST_F(RepairBlockRaces, WindowsMayOverlapFromRoundToRound) {
  auto adding = [](const std::string &step) {
    return handOff("for (int i = 0; i < 4; ++i) tile[i * " + step +
                   " + t] += 1; __syncthreads(); data[t] = tile[t];");
  };
  expectNoRepair(adding("n"), unproved);
  expectRepair(adding("128"));
}

TEST_F(RepairBlockRaces, AStrideMayBoundTheStoreAndNotTheLoad) {
  expectNoRepair(handOff("data[t] = t;", R"(int at = t / 32 * n + t % 32;
    out[t] = data[at];
    if (t % 32 < n) data[at] = 0;)"),
                 unproved);
}

TEST_F(RepairBlockRaces, NoThreadIsPresumedToKeepToItsSlice) {
  for (const std::string update :
       {"for (int j = 0; j < n; ++j) data[t * 4 + j] += j;",
        "for (int j = 0; j < n; ++j) data[t * n + 2 * j] += j;",
        "int at = t / 32 * n + t % 32; atomicAdd(data + at, 1); tile[t] = data[at];",
        "for (int r = 0; r < n; ++r) data[(unsigned char)atomicAdd(tile, 1)] = r;",
        "for (int r = 0; r < 2; ++r) data[t] = atomicAdd(tile, 1 - r);"})
    expectNoRepair(handOff(update), unproved);
}

TEST_F(RepairBlockRaces, AStrideOfWholeBlocksKeepsThreadsApartAtAnySize) {
  auto striding = [](const std::string &stride) {
    return R"(__device__ int flag;
__global__ void k(int *data, int n, int *out) {
  if (blockIdx.x == 0) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = i;
    for (int i = threadIdx.x; i < n; i += )" +
           stride + R"() data[i] += 1;
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(&flag, 1);
  } else if (threadIdx.x == 0) {
    while (!atomicAdd(&flag, 0)) {}
    *out = data[5];
  }
}
void run(int *data, int n, int *out, int threads) { k<<<2, threads>>>(data, n, out); }
)";
  };
  expectRepair(striding("2 * blockDim.x"));
  expectNoRepair(striding("blockDim.x + 1"), unproved);
}

TEST_F(RepairBlockRaces, OnlyALockOrAFirstSignalStandsInForABarrier) {
  auto inOneBlock = [](const std::string &body) {
    return R"(__device__ int word, sum, flags[64], data[64], more[64];
__global__ void k(int *out) {
  int t = threadIdx.x;
  )" + body +
           R"(
}
void run(int *out) { k<<<1, 64>>>(out); }
)";
  };
  const std::string first = R"(data[t] = t;
  atomicExch(&flags[t], 1);
  while (!atomicAdd(&flags[63 - t], 0)) {}
  out[t] = data[63 - t];
  )";
  expectRepair(inOneBlock(first));
  expectNoRepair(inOneBlock(first + R"(more[t] = t;
  atomicExch(&flags[t], 2);
  while (!atomicAdd(&flags[63 - t], 0)) {}
  out[t] += more[63 - t];)"),
                 unproved);
  expectNoRepair(inOneBlock(R"(if (t == 0) { while (atomicAdd(&word, 0)) {} *out = sum; return; }
  while (atomicCAS(&word, 0, 1)) {}
  sum += t;
  atomicExch(&word, 0);)"),
                 unproved);
  expectNoRepair(inOneBlock(R"(while (atomicAdd(&word, 1) >= 4) atomicSub(&word, 1);
  data[t] = t;
  out[t] = data[63 - t];
  atomicSub(&word, 1);)"),
                 unproved);
}

TEST_F(RepairBlockRaces, OneBufferMayBeUsedByFieldsOfOtherNames) {
  for (const std::string store :
       {"((int2 *)tile)[t].x = t;", "(&((int4 *)tile)[t / 2].x)[t % 2 * 2] = t;"})
    expectRepairOnlyWithBarrier([&](const std::string &barrier) {
      return handOff(store + barrier + " data[t] = ((int4 *)tile)[63 - t / 2].z;");
    });
}

TEST_F(RepairBlockRaces, ArgumentsFromOutOfSightMayBeOneBuffer) {
  auto passing = [](const std::string &buffers) {
    return R"(__device__ int flag, total;
__global__ void k(int *to, const int *from, int *out) {
  if (blockIdx.x == 0) to[threadIdx.x] = 1;
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) { total = from[5]; atomicExch(&flag, 1); }
  else { while (!atomicAdd(&flag, 0)) {} *out = total; }
}
int *first();
int *last();
void run(int *a, int *b, int *out) { k<<<2, 64>>>()" +
           buffers + ", out); }\n";
  };
  expectRepair(passing("a, b"));
  expectNoRepair(passing("first(), last()"), unproved);
}

} // namespace
} // namespace fencelint::test
