// A repair has to order every thread that touches the data.

#include "test/ordering/RepairSafety.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;

class RepairThreads : public RepairSafety {
protected:
  /// Block 0 writes and block 1 reads, each with 128 threads.
  static std::string handOff(const std::string &writer, const std::string &reader) {
    return R"(__device__ int flag, lock, flags[256], data[4096];
struct Node { int value; };
__device__ Node nodes[128], *volatile slot;
__device__ int peek(int *word) { return atomicAdd(word, 0); }
__global__ void k(const int *in, int n, int *out) {
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    )" + writer +
           "\n  } else {\n    " + reader + R"(
  }
}
void run(const int *in, int n, int *out) { k<<<2, 128>>>(in, n, out); }
)";
  }
};

TEST_F(RepairThreads, AFlagHasOneWriter) {
  auto tiled = [](const std::string &signal) {
    return handOff("int tile = in[blockIdx.x]; data[tile * 128 + t] = 1;\n" + signal,
                   "int tile = in[blockIdx.x]; while (!peek(flags + tile)) {}\nout[t] = data[tile "
                   "* 128 + t];");
  };
  expectNoRepair(tiled("atomicExch(flags + tile, 1);"), unproved);
  expectNoRepair(tiled("if (t % 32 == 0) atomicExch(flags + tile, 1);"), unproved);
  expectRepair(tiled("if (t == 0) atomicExch(flags + tile, 1);"));
  expectNoRepair(handOff("if (t == 0) { data[0] = 1; atomicExch(&flag, 1); }\n"
                         "if (t == 32) { data[1] = 1; atomicExch(&flag, 1); }",
                         "while (!peek(&flag)) {}\nout[t] = data[t % 2];"),
                 unproved);
}

TEST_F(RepairThreads, NothingIsPresumedToPickOneThread) {
  const std::string reader = "while (!peek(flags)) {}\nout[t] = data[t];";
  for (const char *writer :
       {"if (t / n == 0) { data[t] = 1;\natomicExch(flags, 1); }",
        "__shared__ int tile;\nif (t == 0) tile = atomicAdd(&lock, "
        "1);\n__syncthreads();\ndata[tile * 128 + t] = 1;\natomicExch(flags + tile, 1);"})
    expectNoRepair(handOff(writer, reader), unproved);
}

TEST_F(RepairThreads, AReaderWaitsForItsDatasOwnFlag) {
  const std::string writer = "data[t] = 1;\natomicExch(flags + t, 1);";
  expectRepair(handOff(writer, "while (!peek(flags + in[t])) {}\nout[t] = data[in[t]];"));
  for (const char *reader :
       {"if (t < 4) while (!peek(flags + t * 32)) {}\n__syncthreads();\nout[t] = data[t];",
        "if (t == 0) while (!peek(flags + t)) {}\n__syncthreads();\nout[t] = data[t];",
        "while (!peek(flags + t)) {}\nout[t] = data[in[t]];",
        "if (in[t] > 0) while (!peek(flags + t)) {}\nout[t] = data[t];"})
    expectNoRepair(handOff(writer, reader), unproved);
}

TEST_F(RepairThreads, ThoseThatDoNotArriveHaveNoData) {
  for (const char *others : {"else data[t] = 0;", "if (t >= n) data[t] = 0;"}) {
    std::string source =
        handOff(std::string("if (t < n) { data[t] = 1;\natomicAdd(&flag, 1); }\n") + others,
                "while (peek(&flag) < n) {}\nout[t] = data[127 - t];");
    EXPECT_EQ(repaired(source), source);
  }
}

TEST_F(RepairThreads, TheWayRoundALoopJoinsNoTwoArms) {
  const std::string loop = "for (int r = 0; r < 4; ++r) {\n";
  std::string source = handOff(
      loop + "data[r * 128 + t] = 1;\n__syncthreads();\nif (t == 0) atomicExch(&flag, r + 1); }",
      loop + "if (t == 0) { while (peek(&flag) <= r) {}\nout[0] += data[r * 128]; }\nelse out[t] "
             "+= data[r * 128 + t];\n__syncthreads(); }");
  EXPECT_EQ(repaired(source), source);
}

TEST_F(RepairThreads, UnseenCodeMayBeEitherEndOfData) {
  const std::string signal = "if (t == 0) { lock = 1;\natomicExch(&flag, 1); }\n";
  auto waiting = [](const std::string &use) {
    return "if (t == 0) { while (!peek(&flag)) {}\n*out = lock + " + use + "; }";
  };
  for (const std::string &program :
       {handOff("data[t] = 1;\n" + signal, waiting("touch(data)")),
        handOff(signal + "else touch(data + t);", waiting("data[77]"))}) {
    std::string source = "__device__ int touch(int *);\n" + program;
    EXPECT_EQ(repaired(source), source);
  }
}

TEST_F(RepairThreads, NoThreadGoesByTheNextRoundsPoll) {
  auto polled = [](const std::string &end) {
    return handOff("data[t] = 1;\n__syncthreads();\nif (t == 0) atomicExch(&flag, 1);",
                   "__shared__ int seen;\nfor (int i = 0; i < n; ++i) {\nif (t == 0) seen = "
                   "peek(&flag);\n__syncthreads();\n"
                   "if (seen) out[t] += data[127 - t];\n" +
                       end + "}");
  };
  expectRepair(polled("__syncthreads();"));
  expectNoRepair(polled(""), unproved);
}

TEST_F(RepairThreads, ALoopsBoundIsData) {
  expectNoRepair(R"(__device__ int most, count, parts[2];
__global__ void k(const int *in, int *out) {
  atomicMax(&most, in[blockIdx.x * 128 + threadIdx.x]);
  if (threadIdx.x != 0) return;
  parts[blockIdx.x] = 1;
  if (atomicAdd(&count, 1) == gridDim.x - 1)
    for (int i = 0; i < *(volatile int *)&most; ++i) out[i] = parts[0];
}
)",
                 "write one word and then go by another");
}

TEST_F(RepairThreads, AWordForTheGridMayServeItsOwnBlock) {
  expectNoRepair(R"(__global__ void k(int *header, int *flag, int *out) {
  __shared__ int staged[128];
  if (blockIdx.x == 0) {
    staged[threadIdx.x] = 1;
    if (threadIdx.x == 0) { *header = 1; atomicExch(flag, 1); }
  }
  if (threadIdx.x == 32) {
    while (atomicAdd(flag, 0) == 0) {}
    out[blockIdx.x] = *header + (blockIdx.x == 0 ? staged[1] : 0);
  }
}
)",
                 unproved);
}

TEST_F(RepairThreads, APublishedValueLeadsToItsWritersDataAlone) {
  auto byIndex = [](const std::string &index) {
    return handOff("data[t] = 1;\natomicExch(&flag, t + 1);",
                   "int v;\nwhile (!(v = peek(&flag))) {}\nout[t] = data[" + index + "];");
  };
  expectRepair(byIndex("v - 1"));
  expectNoRepair(byIndex("v"), unproved);
  expectNoRepair(byIndex("(v - 1) % 64"), unproved);

  expectNoRepair(byIndex("(v + t) % 128"), unproved);
  auto byPointer = [](const std::string &use) {
    return handOff("nodes[t].value = 1;\nslot = nodes + t;",
                   "Node *p;\nwhile (!(p = slot)) {}\nout[t] = " + use + ";");
  };
  expectNoRepair(handOff("atomicAdd(data + t / 32, n);\natomicExch(&flag, t / 32 + 1);",
                         "int v;\nwhile (!(v = peek(&flag))) {}\nout[t] = data[v - 1];"),
                 unproved);

  expectNoRepair(byPointer("p[1].value"), unproved);
}

TEST_F(RepairThreads, ALockIsFreedByTheThreadThatTookIt) {
  auto locked = [](const std::string &take) {
    std::string section = take + "\ndata[t] += 1;\natomicExch(&lock, 0);";
    return handOff(section, section);
  };
  expectRepair(locked("while (atomicCAS(&lock, 0, 1)) {}"));
  expectNoRepair(locked("if (t == 0) while (atomicCAS(&lock, 0, 1)) {}\n__syncthreads();"),
                 unproved);
}

TEST_F(RepairThreads, ALockOrdersNoOtherThreadsEarlierData) {
  const std::string take = "while (atomicCAS(&lock, 0, 1)) {}\n";
  expectNoRepair(handOff("data[t] = 1;\n" + take + "flag = 128;\natomicExch(&lock, 0);",
                         take + "if (flag) out[t] = data[flag - 1];\natomicExch(&lock, 0);"),
                 unproved);
}

TEST_F(RepairThreads, AThreadsOwnArrayMayPickABranch) {
  std::string source = handOff("bool role[2] = {};\nrole[t / 64] = true;\nif (role[0]) {\ndata[t] "
                               "= 1;\nif (t == 0) atomicExch(&flag, 1);\n}",
                               "while (!peek(&flag)) {}\nout[t] = data[t % 64];");
  EXPECT_EQ(repaired(source), source);
}

TEST_F(RepairThreads, ATurnIsOneThreads) {
  auto inTurn = [](const std::string &turn) {
    std::string section =
        "__shared__ int drawn;\n" + turn +
        "\nwhile (peek(&flag) != own) {}\ndata[t] += 1;\natomicExch(&flag, own + 1);";
    return handOff(section, section);
  };
  expectRepair(inTurn("int own = atomicAdd(&lock, 1);"));
  expectNoRepair(
      inTurn("if (t == 0) drawn = atomicAdd(&lock, 1);\n__syncthreads();\nint own = drawn;"),
      unproved);
  expectNoRepair(inTurn("int own = (blockIdx.x * 128 + t) / n;"), unproved);
}

TEST_F(RepairThreads, EachReaderHandsTheDataBack) {
  expectNoRepair(
      R"(__global__ void k(int *data, volatile int *full, volatile int *empty, int *out) {
  for (int r = 0; r < 8; ++r)
    if (blockIdx.x == 0) {
      while (*empty < r) {}
      data[threadIdx.x] = r;
      __syncthreads();
      if (threadIdx.x == 0) *full = r + 1;
    } else {
      while (*full <= r) {}
      out[r * 64 + threadIdx.x] = data[threadIdx.x];
      *empty = r + 1;
    }
}
)",
      unproved);
}

TEST_F(RepairThreads, LeavesALeaderWhoseWorkersAreInTheOtherBranch) {
  expectNoRepair(R"(__global__ void produce(int *header, int *body, int *flag) {
  if (threadIdx.x == 0) { *header = 1; atomicExch(flag, 1); } else body[threadIdx.x] = 2;
}
__global__ void consume(int *header, int *body, int *flag, int *out) {
  while (atomicAdd(flag, 0) == 0) {}
  out[threadIdx.x] = *header + body[threadIdx.x];
}
)",
                 unproved);
}

TEST_F(RepairThreads, ABarrierOfTheNextRoundJoinsNothing) {
  expectNoRepair(R"(__global__ void k(int *lock, int *sum, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x == 0) { while (atomicExch(lock, 1) == 1) {} __threadfence(); }
    if (threadIdx.x == 32) *sum += blockIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(lock, 0);
    __syncthreads();
  }
}
)",
                 unproved);
}

TEST_F(RepairThreads, LeavesThreadsThatCountOnEachOthersPolls) {
  expectNoRepair(R"(__global__ void k(volatile int *arrived, float *parts, float *out) {
  if (threadIdx.x == 0) { parts[blockIdx.x] = 1; arrived[blockIdx.x] = 1; }
  while (arrived[threadIdx.x] == 0) {}
  for (int block = 0; block < 64; ++block) out[blockIdx.x * 64 + threadIdx.x] += parts[block];
}
)",
                 unproved);
}

TEST_F(RepairThreads, LeavesATicketWhoseDataIsCollectedByAnUpdate) {
  expectNoRepair(R"(#include <cstdio>
__global__ void k(int *best, int *count, int *firsts) {
  atomicAdd(best, threadIdx.x);
  if (threadIdx.x != 0) return;
  firsts[blockIdx.x] = 1;
  if (atomicAdd(count, 1) == gridDim.x - 1) printf("%d %d", firsts[0], atomicAdd(best, 1));
}
)",
                 unproved);
}

TEST_F(RepairThreads, LeavesDataBehindAPublishedPointerThatLacksItsBarrier) {
  expectNoRepair(R"(__global__ void k(int *row, int **slot, int *flag, int *out) {
  if (blockIdx.x == 0) {
    row[threadIdx.x] = 1;
    if (threadIdx.x == 0) { *slot = row; atomicExch(flag, 1); }
  } else if (threadIdx.x == 0) {
    while (atomicAdd(flag, 0) == 0) {}
    *out = (*slot)[5];
  }
}
)",
                 unproved);
}

TEST_F(RepairThreads, LeavesARelayThatLacksItsBarrier) {
  expectNoRepair(
      R"(__global__ void k(volatile int *arrived, volatile int *go, int *data, int *out) {
  if (threadIdx.x == 0) { data[blockIdx.x] = 1; arrived[blockIdx.x] = 1; }
  if (blockIdx.x == 0 && threadIdx.x < gridDim.x) {
    while (!arrived[threadIdx.x]) {}
    go[threadIdx.x] = 1;
  }
  if (threadIdx.x == 0) { while (!go[blockIdx.x]) {} out[blockIdx.x] = data[gridDim.x - 1 - blockIdx.x]; }
}
)",
      unproved);
}

TEST_F(RepairThreads, RestsOnNoBarrierWhoseThreadsAreNotKnown) {
  expectNoRepair(R"(__global__ void k(int *data, int *flag, const int *names, int *out) {
  if (blockIdx.x == 0) {
    data[threadIdx.x] = 1;
    asm volatile("bar.sync %0, 64;" ::"r"(names[threadIdx.x / 32]) : "memory");
    if (threadIdx.x == 0) atomicExch(flag, 1);
  } else if (threadIdx.x == 0) {
    while (atomicAdd(flag, 0) == 0) {}
    *out = data[100];
  }
}
)",
                 unproved);
}

TEST_F(RepairThreads, DoesNotGuessWhichThreadAConditionPicks) {
  for (const char *writer :
       {"if (threadIdx.x == n) *data = 1; if (threadIdx.x == 0) atomicExch(flag, 1);",
        "for (int i = threadIdx.x; i < n; i += blockDim.x) { data[i] = 1; if (i == n - 1) "
        "atomicExch(flag, 1); }"})
    expectNoRepair("__global__ void k(int *data, int *flag, int n, int *out) {\n  if (blockIdx.x "
                   "== 0) {\n    " +
                       std::string(writer) + R"(
  } else if (threadIdx.x == 0) {
    while (atomicAdd(flag, 0) == 0) {}
    *out = *data;
  }
}
)",
                   unproved);
}

TEST_F(RepairThreads, LeavesAScatterThatLacksItsBarrier) {
  expectNoRepair(R"(__global__ void k(int *head, int *body, const int *order, int *flag, int *out) {
  if (blockIdx.x == 0) {
    body[order[threadIdx.x]] = 1;
    if (threadIdx.x == 0) { *head = 5; atomicExch(flag, 1); }
  } else {
    if (threadIdx.x == 0) { while (atomicAdd(flag, 0) == 0) {} *out = *head; }
    __syncthreads();
    body[order[256 + threadIdx.x]] = 2;
  }
}
)",
                 unproved);
}

TEST_F(RepairThreads, LeavesASignalThatSpeaksForThreadsThatItIsNotOrderedWith) {
  auto program = [](const std::string &signal, const std::string &wait) {
    return R"(__global__ void k(int *data, int *flag, const int *role, int *out) {
  if (blockIdx.x < 2) {
    data[blockIdx.x * 64 + threadIdx.x] = 1;
    )" + signal +
           R"(
  } else {
    while ()" +
           wait + R"() {}
    out[threadIdx.x] = data[127 - threadIdx.x];
  }
}
void run(int *d, int *f, int *r, int *o) { k<<<3, 64>>>(d, f, r, o); }
)";
  };
  for (const auto &[signal, wait] : std::vector<std::pair<std::string, std::string>>{
           {"atomicExch(flag, 1);", "atomicAdd(flag, 0) == 0"},
           {"atomicAdd(flag, 1);", "atomicAdd(flag, 0) == 0"},
           {"__syncthreads(); if (threadIdx.x == 0) atomicOr(flag, 1);", "atomicAdd(flag, 0) == 0"},
           {"if (role[threadIdx.x]) atomicAdd(flag, 1);", "atomicAdd(flag, 0) < 2"},
           {"if (threadIdx.x >= 32) return; __syncthreads(); if (threadIdx.x == 0) atomicAdd(flag, "
            "1);",
            "atomicAdd(flag, 0) < 2"},
           {"if (blockIdx.x == 0) atomicAdd(flag, 1);", "atomicAdd(flag, 0) < 64"},
           {"atomicAdd(flag, 1);", "atomicAdd(flag, 0) <= threadIdx.x"},
           {"atomicAdd(flag, 1);", "__shfl_sync(~0u, atomicAdd(flag, 0), 0) < 128"},
           {"atomicAdd(flag, threadIdx.x == 0);", "atomicAdd(flag, 0) < 2"},
           {"atomicAdd(flag, 1);", "atomicAdd(flag, 0) < 128 && threadIdx.x == 0"},
           {"atomicAdd(flag, 1);", "atomicAdd(flag, 0) < 128 && role[threadIdx.x]"},
           {"atomicAdd(flag, *role * (threadIdx.x == 0));", "atomicAdd(flag, 0) < 128"},
           {"atomicAdd(flag, 1);", "atomicAdd(flag, 0) < 128 * (threadIdx.x == 0)"},
           {"if (atomicAdd(flag + 1 + blockIdx.x, 1) == 0) atomicAdd(flag, 1);",
            "atomicAdd(flag, 0) < 2"},
           {"atomicOr(flag, 1 << (blockIdx.x * 2 + threadIdx.x / 32));",
            "atomicAdd(flag, 0) != 15"},
           {"if (atomicExch(flag, 1) == 0) out[64] = 1;", "atomicAdd(flag, 0) == 0"},
           {"atomicSub(flag, 1);", "atomicAdd(flag, 0) == 0"},
           {"if (threadIdx.x < 48) atomicAdd(flag, 1);", "atomicAdd(flag, 0) < 96"},
           {"for (int i = threadIdx.x; i < 4; i += 64) atomicAdd(flag, 1);",
            "atomicAdd(flag, 0) < 8"},
           {"atomicExch(flag + blockIdx.x * 64 + threadIdx.x, 1);",
            "atomicAdd(flag + threadIdx.x, 0) == 0"}})
    expectNoRepair(program(signal, wait), unproved);
  EXPECT_THAT(repaired(program("atomicExch(flag + blockIdx.x * 64 + threadIdx.x, 1);",
                               "atomicAdd(flag + 127 - threadIdx.x, 0) == 0")),
              HasSubstr("scoped::release"));
}

TEST_F(RepairThreads, LeavesOneThreadsDataBehindEveryThreadsFlag) {
  expectNoRepair(R"(__global__ void k(int *data, int *flags, int *out) {
  if (blockIdx.x == 0) {
    if (threadIdx.x == 0) *data = 1;
    atomicExch(flags + threadIdx.x, 1);
  } else {
    while (atomicAdd(flags + threadIdx.x, 0) == 0) {}
    out[threadIdx.x] = *data;
  }
}
void run(int *d, int *f, int *o) { k<<<2, 128>>>(d, f, o); }
)",
                 unproved);
}

TEST_F(RepairThreads, RestsOnAWarpsBarrierOnlyIfEachRowIsAWarp) {
  auto program = [](const std::string &row) {
    return R"(__global__ void k(int *data, int *flags, int *out) {
  int own = threadIdx.y * blockDim.x + threadIdx.x;
  if (blockIdx.x == 0) {
    data[own] = 1;
    __syncwarp();
    if (threadIdx.x == 0) atomicExch(flags + threadIdx.y, 1);
  } else {
    while (atomicAdd(flags + threadIdx.y, 0) == 0) {}
    out[own] = data[own];
  }
}
void run(int *d, int *f, int *o, int n) { k<<<2, dim3()" +
           row + ", 4)>>>(d, f, o); }\n";
  };
  EXPECT_THAT(repaired(program("32")), HasSubstr("scoped::release"));
  expectNoRepair(program("24"), unproved);
  expectNoRepair(program("n"), unproved);
}

TEST_F(RepairThreads, ARecordsDataIsNotItsNeighboursFlag) {
  auto records = [](const std::string &type, const std::string &length) {
    return "__global__ void k(int *sums, " + type + R"( *records, int n, int *out) {
  int t = threadIdx.x, b = blockIdx.x, length = )" +
           length + R"(;
  if (t == 0) sums[b] = 1;
  records[b * length + 1 + t] = t;
  if (t == 0) atomicExch((int *)records + b * length, 1);
  if (b > 0 && t == 0) {
    while (!atomicAdd((int *)records + (b - 1) * length, 0)) {}
    out[b] = sums[b - 1] + records[(b - 1) * length + 65];
  }
}
void run(int *s, int *r, int n, int *o) { k<<<2, 128>>>(s, r, n, o); }
)";
  };
  EXPECT_THAT(repaired(records("int", "129")), HasSubstr("__syncthreads()"));
  expectNoRepair(records("int", "n"), unproved);
  expectNoRepair(records("volatile int", "129"), unproved);
}

TEST_F(RepairThreads, RestsOnNoGroupOfActiveLanes) {
  expectNoRepair(R"(#include <cooperative_groups.h>
__global__ void k(int *data, int *flag, int *out) {
  if (blockIdx.x == 0) {
    if (threadIdx.x == 0) { *data = 1; atomicExch(flag, 1); }
  } else {
    if (threadIdx.x == 0) while (atomicAdd(flag, 0) == 0) {}
    cooperative_groups::coalesced_threads().sync();
    out[threadIdx.x] = *data;
  }
}
void run(int *d, int *f, int *o) { k<<<2, 32>>>(d, f, o); }
)",
                 unproved);
}

TEST_F(RepairThreads, APollerThatReturnsPassesNothingOn) {
  const std::string writer = "data[t] = t;\n__syncthreads();\nif (t == 0) atomicExch(&flag, 1);";
  auto reader = [](const std::string &exit) {
    return "if (t == 127) while (!peek(&flag)) {}\nif (" + exit +
           ") return;\n__syncthreads();\nout[t] = data[t];";
  };
  for (const char *exit : {"t >= n", "!in[t]", "atomicAdd(&lock, 1) >= n"})
    expectNoRepair(handOff(writer, reader(exit)), unproved);
  expectRepair(handOff(writer, reader("n == 0")));
}

TEST_F(RepairThreads, NorDoesOneThatLeavesItsWarp) {
  expectNoRepair(R"(__device__ int flag, data[32];
__global__ void k(int *out, int n) {
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    data[t] = t;
    __syncwarp();
    if (t == 0) atomicExch(&flag, 1);
  } else {
    if (t == 31) while (!atomicAdd(&flag, 0)) {}
    if (t >= n) return;
    __syncwarp();
    out[t] = data[t];
  }
}
void run(int *out, int n) { k<<<2, 32>>>(out, n); }
)",
                 unproved);
}

TEST_F(RepairThreads, AFenceBeyondAWarpsBarrierIsIdleInABlockToo) {
  EXPECT_THAT(repaired(R"(#include <scoped/atomic.h>
__global__ void k(int *out) {
  __shared__ int data[32];
  __shared__ volatile int ready;
  int t = threadIdx.x;
  if (t == 0) ready = 0;
  __syncthreads();
  if (t < 32) {
    data[t] = t;
    scoped::atomic_thread_fence(scoped::release, scoped::block);
    __syncwarp();
    if (t == 0) ready = 1;
  } else {
    while (!ready) {}
    out[t] = data[t - 32];
  }
}
void run(int *out) { k<<<1, 64>>>(out); }
)"),
              HasSubstr("(scoped::release, scoped::block); ready = 1;"));
}

TEST_F(RepairThreads, ABarrierStandsBetweenAResultsStoreAndItsLoad) {
  auto lastBlock = [](const std::string &draw) {
    return R"(__device__ int count, partial[8];
__global__ void k(int *out) {
  __shared__ bool last;
  int t = threadIdx.x, ticket = 0;
  )" + draw +
           R"(
  if (last) {
    if (t < 8) out[t] = partial[t];
    out[8 + t] = 0;
  }
}
void run(int *out) { k<<<8, 128>>>(out); }
)";
  };
  const std::string draw =
      "if (t == 0) { partial[blockIdx.x] = 1; ticket = atomicAdd(&count, 1); }\n";
  const std::string tell = "if (t == 0) last = ticket == 7;\n";
  const std::string both =
      "if (t == 0) { partial[blockIdx.x] = 1; last = atomicAdd(&count, 1) == 7; }\n";
  for (const std::string &code :
       {draw + tell, draw + "__syncthreads();\n" + tell, both + "__syncwarp();"})
    EXPECT_EQ(repaired(lastBlock(code)), lastBlock(code));
  EXPECT_THAT(repaired(lastBlock(both)), HasSubstr("== 7; }\n  __syncthreads();"));
}

TEST_F(RepairThreads, AWordIsSetUpBeforeItsUseEvenIfAtomically) {
  auto withStart = [](const std::string &start) {
    return R"(__global__ void k(int *out) {
  __shared__ int full, data;
  )" + start +
           R"(
  if (threadIdx.x == 0) { data = 1; atomicExch(&full, 1); }
  if (threadIdx.x == 32) { while (!atomicAdd(&full, 0)) {} *out = data; }
}
void run(int *out) { k<<<1, 64>>>(out); }
)";
  };
  const std::string clear = "if (threadIdx.x == 0) atomicExch(&full, 0);";
  expectNoRepair(withStart(clear), unproved);
  expectNoRepair(withStart(clear + "\n__syncwarp();"), unproved);
  expectRepair(withStart(clear + "\n__syncthreads();"));
}

TEST_F(RepairThreads, DataThatALeaderPassesToItsBlockNeedsABarrierToo) {
  auto passing = [](const std::string &reader) {
    return R"(__device__ int flag, length, data[128];
__global__ void k(int *out) {
  __shared__ int size;
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    data[t] = t;
    if (t == 0) length = 100;
    __syncthreads();
    if (t == 0) atomicExch(&flag, 1);
  } else {
    )" + reader +
           R"(
    if (t < size) out[t] = data[t];
  }
}
void run(int *out) { k<<<2, 128>>>(out); }
)";
  };
  const std::string wait = "if (t == 0) { while (!atomicAdd(&flag, 0)) {} ";
  expectRepair(passing(wait + "size = length; }"));
  expectRepair(passing(wait + "} __syncthreads(); if (t == 0) size = length; __syncthreads();"));
  expectNoRepair(passing(wait + "} __syncthreads(); if (t == 0) size = length;"), unproved);
  std::string apart = passing(wait + "}\n    if (t == 0) size = length;");
  EXPECT_EQ(repaired(apart), apart);
}

TEST_F(RepairThreads, DataThatALeaderGathersNeedsABarrierThatSpansItsWriters) {
  auto gathering = [](const std::string &barrier, const std::string &index) {
    return R"(__device__ int flag, sum;
__global__ void k(int *out) {
  __shared__ int parts[128];
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    parts[t] = t;
    )" + barrier +
           R"(
    if (t == 0) { sum = parts[)" +
           index + R"(]; atomicExch(&flag, 1); }
  } else if (t == 0) {
    while (!atomicAdd(&flag, 0)) {}
    *out = sum;
  }
}
void run(int *out) { k<<<2, 128>>>(out); }
)";
  };
  expectRepair(gathering("__syncwarp();", "31"));
  expectRepair(gathering("__syncthreads();", "32"));
  expectNoRepair(gathering("", "31"), unproved);
  expectNoRepair(gathering("__syncwarp();", "32"), unproved);
}

TEST_F(RepairThreads, AValueFromRunTimeMayCloseTheWaitThatAnotherWriteOpens) {
  expectNoRepair(R"(__device__ int ready, setting, left[128], results[128];
__global__ void k(int *out, int n) {
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    atomicExch(&left[t], n);
    if (t == 0) { setting = n; atomicExch(&ready, 1); }
    for (int i = 0; i < n; ++i) { results[t] += i; __threadfence(); atomicSub(&left[t], 1); }
  } else {
    while (!atomicAdd(&ready, 0)) {}
    int extra = setting;
    while (atomicAdd(&left[t], 0) != 0) {}
    __threadfence();
    out[t] = results[t] + extra;
  }
}
void run(int *out, int n) { k<<<2, 128>>>(out, n); }
)",
                 unproved);
}

TEST_F(RepairThreads, APublishedPointerCoversOnlyItsOwnObject) {
  auto filling = [](const std::string &entry) {
    return R"(struct Entry { int key; float row[32]; };
__global__ void insert(Entry *pool, const int *keys, unsigned long long *table, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
  Entry *own = pool + i;
  own->key = keys[i];
  for (int e = 0; e < 32; ++e) )" +
           entry + R"( = e;
  auto *old = (Entry *)atomicCAS(&table[keys[i]], 0ull, (unsigned long long)own);
  if (old && old->key == keys[i]) out[i] = old->row[5];
}
void run(Entry *pool, int *keys, unsigned long long *table, float *out) {
  insert<<<8, 256>>>(pool, keys, table, out);
}
)";
  };
  expectNoRepair(filling("own[e - lane].row[lane]"), unproved);
}

TEST_F(RepairThreads, APublishedIndexCoversOnlyWhatItsWriterWentThrough) {
  auto reading = [](const std::string &end) {
    return R"(__device__ int slots[64], data[512];
__global__ void k(int *out) {
  int t = threadIdx.x, seen;
  if (blockIdx.x == 0) {
    for (int i = 0; i < 4; ++i) data[t * 4 + i] = i;
    atomicExch(&slots[t], t + 1);
  } else {
    while (!(seen = atomicAdd(&slots[t], 0))) {}
    for (int i = 0; i < )" +
           end + R"(; ++i) out[t] += data[(seen - 1) * 4 + i];
  }
}
void run(int *out) { k<<<2, 64>>>(out); }
)";
  };
  expectNoRepair(reading("6"), unproved);
}

TEST_F(RepairThreads, ThreadsThatArriveOneByOneAreNotCounted) {
  const std::string arrive = "{ data[t] = 1;\natomicAdd(&flag, 1); }";
  const std::string read = "while (peek(&flag) < 128) {}\nout[t] = data[127 - t];";
  expectNoRepair(handOff("for (int i = 0; i < n; ++i) " + arrive, read), unproved);
  expectNoRepair(
      handOff("data[t] = 1;\nif (atomicAdd(&lock, 1) == 31) atomicExch(&flag, 128);", read),
      unproved);
  expectNoRepair(
      handOff("int node = in[t];\natomicAdd(data + node, n);\natomicSub(flags + node, 1);",
              "while (peek(flags + t) != 0) {}\nout[t] = data[127 - t];"),
      unproved);
}

TEST_F(RepairThreads, ATableMayLeadAClimberToAnyLeaf) {
  expectNoRepair(
      R"(__global__ void k(const int *parent, const int *any, int *sum, int *weight, int *seen) {
  weight[threadIdx.x] = 1;
  for (int n = parent[threadIdx.x]; n >= 0; n = parent[n]) {
    if (atomicAdd(&seen[n], 1) == 0) return;
    sum[n] = weight[any[n]];
  }
}
void run(int *a, int *b, int *c, int *d, int *e) { k<<<1, 256>>>(a, b, c, d, e); }
)",
      unproved);
}

TEST_F(RepairThreads, ALockCoversOnlyTheDataThatItsIndexPicks) {
  auto reading = [](const std::string &index) {
    return R"(__device__ int locks[128], cells[128];
__global__ void k(const int *in, int *out) {
  int c = in[threadIdx.x] & 63;
  while (atomicCAS(&locks[c], 0, 1)) {}
  cells[c] += 1;
  out[threadIdx.x] = cells[)" +
           index + R"(];
  atomicExch(&locks[c], 0);
}
void run(int *in, int *out) { k<<<1, 128>>>(in, out); }
)";
  };
  expectRepair(reading("c"));
  expectNoRepair(reading("c + 1"), unproved);
}

TEST_F(RepairThreads, ADirectLinkExcusesNoRelayWithoutABarrier) {
  expectNoRepair(R"(__global__ void k(int *data, int *flag, int *out) {
  int t = threadIdx.x, b = blockIdx.x;
  if (b == 0) {
    data[t] = t;
    __syncthreads();
    if (t == 0) atomicExch(&flag[0], 1);
    return;
  }
  if (t < 32) {
    while (!atomicAdd(&flag[b - 1], 0)) {}
    out[b * 32 + t] = data[t];
  }
  if (t == 127) atomicExch(&flag[b], 1);
}
void run(int *data, int *flag, int *out) { k<<<4, 128>>>(data, flag, out); }
)",
                 unproved);
}

TEST_F(RepairThreads, ALoopsCounterOrAnInputMayPickTheThreads) {
  const std::string read =
      "if (t == 0) while (!peek(&flag)) {}\n__syncthreads();\nout[t] = data[t];";
  expectNoRepair(handOff("data[t] = 1;\n__syncthreads();\nif (t == 0) atomicExch(&flag, 1);",
                         "int w = 0;\nwhile ((w + 1) * 32 <= t) ++w;\n"
                         "if (w == 0) while (!peek(&flag)) {}\nout[t] = data[t];"),
                 unproved);
  expectNoRepair(handOff("bool dirty = in[t];\nif (dirty) data[t] = 1;\n__syncthreads();\n"
                         "if (dirty) __threadfence();\nif (t == 0) atomicExch(&flag, 1);",
                         read),
                 unproved);
}

TEST_F(RepairThreads, AThreadThatLeavesInALoopMissesTheBarrier) {
  auto writing = [](const std::string &writer) {
    return handOff(writer,
                   "if (t == 0) while (!peek(&flag)) {}\n__syncthreads();\nout[t] = data[t];");
  };
  auto leavingBy = [&](const std::string &jump) {
    return writing("for (int i = t; i < 512; i += 128) {\nif (i >= n) " + jump +
                   ";\ndata[i] = 1;\n}\n__syncthreads();\nif (t == 0) atomicExch(&flag, 1);");
  };
  expectRepair(leavingBy("break"));
  expectRepair(leavingBy("__trap()"));
  expectNoRepair(leavingBy("return"), unproved);
  expectNoRepair(leavingBy(R"(asm volatile("exit;"))"), unproved);
  expectNoRepair(writing("for (int i = t; i < n; i += 128) {\n__syncthreads();\n"
                         "if (t == 0) atomicExch(&flag, i);\ndata[i] = 1;\n}"),
                 unproved);
}

TEST_F(RepairThreads, AWarpHoldsOtherThreadsInABlockOfAnotherSize) {
  auto launching = [](const std::string &launches) {
    return R"(__device__ int flags[8][4], tile[8][4][32];
__global__ void k(int *out) {
  int b = blockIdx.x, y = threadIdx.y;
  tile[b][y][threadIdx.x] = 1;
  __syncwarp();
  if (threadIdx.x != 0) return;
  atomicExch(&flags[b][y], 1);
  if (b == 0) return;
  while (!atomicAdd(&flags[b - 1][y], 0)) {}
  out[b * 4 + y] = tile[b - 1][y][23];
}
void run(int *out, bool isWide) { )" +
           launches + " }\n";
  };
  const std::string wide = "if (isWide) k<<<8, dim3(32, 4)>>>(out);";
  expectRepair(launching(wide));
  expectNoRepair(launching(wide + " else k<<<8, dim3(24, 4)>>>(out);"), unproved);
  expectNoRepair(R"(__device__ int flags[8], halo[8][4];
__global__ void k(int *out) {
  int b = blockIdx.x, fromEnd = blockDim.x - 1 - threadIdx.x;
  if (fromEnd < 4) halo[b][fromEnd] = 1;
  if (fromEnd == 0) atomicExch(&flags[b], 1);
  if (b == 0 || threadIdx.x != 0) return;
  while (!atomicAdd(&flags[b - 1], 0)) {}
  out[b] = halo[b - 1][3];
}
void run(int *out, int width) { k<<<8, width>>>(out); }
)",
                 unproved);
}

TEST_F(RepairThreads, ARowOfUnknownLengthMayBeSeveralWarps) {
  for (const std::string block : {"width", "dim3(width, 2)"})
    expectNoRepair(R"(__device__ int flag, total;
__global__ void k(int *out) {
  __shared__ int tile[2][1024];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = x;
  __syncwarp();
  if (x != 0 || y != 0) return;
  if (blockIdx.x == 0) { total = tile[0][100]; atomicExch(&flag, 1); }
  else { while (!atomicAdd(&flag, 0)) {} *out = total; }
}
void run(int *out, int width) { k<<<2, )" +
                       block + ">>>(out); }\n",
                   unproved);
}

TEST_F(RepairThreads, AnAcquireComesBeforeTheVoteThatEndsAWait) {
  EXPECT_THAT(
      repaired(handOff("data[t] = 1;\n__syncthreads();\nif (t == 0) atomicExch(&flag, 1);",
                       "int ok = 0;\nwhile (!__syncthreads_or(ok)) { ok = atomicAdd(&flag, 0); }\n"
                       "out[t] = data[127 - t];")),
      HasSubstr("ok = scoped::atomic_ref(flag, scoped::device).fetch_add(0, scoped::acquire)"));
}

} // namespace
} // namespace fencelint::test
