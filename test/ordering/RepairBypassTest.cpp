// A repair must not leave out a thread that hears of a signal in a way that no link shows.

#include "test/ordering/RepairSafety.h"

namespace fencelint::test {
namespace {

const std::string partial = "another part of this hand-off cannot be repaired";

class RepairBypass : public RepairSafety {
protected:
  /// Block 0 hands data to block 1, and two more blocks do as they are told.
  static std::string withBlocks(const std::string &third, const std::string &fourth = "") {
    return R"(__device__ int flag, copy, data[4], notes[4];
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    data[1] = 1;
    atomicExch(&flag, 1);
  } else if (blockIdx.x == 1) {
    while (!atomicAdd(&flag, 0)) {}
    out[0] = data[1];
  } else if (blockIdx.x == 2) {
    )" + third +
           "\n  } else {\n    " + fourth + R"(
  }
}
void run(int *out) { k<<<4, 1>>>(out); }
)";
  }
};

TEST_F(RepairBypass, AnUpdatesResultMayLeadToTheData) {
  for (const char *reader :
       {"out[1] = data[atomicMax(&flag, 0)];", "if (atomicMax(&flag, 0)) out[1] = data[1];",
        "if (atomicMax(&flag, 0)) data[1] = 2;", "out[1] = data[atomicAdd(&flag, 2)];",
        "int n = atomicAdd(&flag, 2);\nif (n < 4) out[1] = data[n];",
        "int n = atomicMax(&flag, 0);\n__threadfence_block();\nout[1] = data[n];"})
    expectNoRepair(withBlocks(reader), partial);
}

TEST_F(RepairBypass, AReadThatLeadsElsewhereIsNoObstacle) {
  expectRepair(withBlocks("out[1] = notes[atomicMax(&flag, 0)];"));
  expectRepair(withBlocks("atomicExch(&copy, atomicAdd(&flag, 0));",
                          "while (!atomicAdd(&copy, 0)) {}\nout[1] = notes[1];"));
}

TEST_F(RepairBypass, AThreadMayCopyTheWordIntoAnother) {
  for (const char *relay :
       {"atomicExch(&copy, atomicAdd(&flag, 0));", "atomicMax(&copy, atomicAdd(&flag, 0));",
        "if (atomicMax(&flag, 0)) atomicExch(&copy, 1);",
        "int n = atomicAdd(&flag, 0);\nif (n) out[2] = 1;\natomicExch(&copy, n);"})
    expectNoRepair(withBlocks(relay, "while (!atomicAdd(&copy, 0)) {}\nout[1] = data[1];"),
                   partial);
}

TEST_F(RepairBypass, TheWordMayBeACopyOfAnother) {
  expectNoRepair(R"(__device__ int flag, copy, first, second;
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    first = 1;
    atomicExch(&flag, 1);
  } else if (blockIdx.x == 1) {
    second = 1;
    atomicExch(&copy, atomicAdd(&flag, 0));
  } else {
    while (!atomicAdd(&copy, 0)) {}
    *out = first + second;
  }
}
void run(int *out) { k<<<3, 1>>>(out); }
)",
                 partial);
}

TEST_F(RepairBypass, AnotherBlockMayComeToTheDataWithNoSignal) {
  for (const char *third : {"out[1] = data[1];", "data[1] = 2;", "if (notes[0]) out[1] = data[1];",
                            "while (!atomicAdd(&copy, 0)) {}\n__threadfence();\nout[1] = data[1];"})
    expectNoRepair(withBlocks(third, "__threadfence();\natomicExch(&copy, 1);"),
                   "may still race with another block's");
  expectRepair(withBlocks("out[1] = data[2];"));
}

TEST_F(RepairBypass, AtomicDataIsNoRaceAndCanStillBeStale) {
  expectNoRepair(R"(__device__ int flag, data, totals[4];
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    data = 1;
    atomicExch(&totals[1], 1);
    atomicExch(&flag, 1);
  } else if (blockIdx.x == 1) {
    while (!atomicAdd(&flag, 0)) {}
    out[0] = data;
  } else {
    out[1] = atomicAdd(&totals[atomicMax(&flag, 0)], 0);
  }
}
void run(int *out) { k<<<3, 1>>>(out); }
)",
                 partial);
}

TEST_F(RepairBypass, AnyWriteThatMayPassTheTurnGetsARelease) {
  for (auto [turn, release] :
       {std::pair("atomicExch(&turn, 0);", "exchange(0, scoped::release)"),
        {"while (atomicCAS(&turn, me, me - 1) != me) {}", "me - 1, scoped::release"}})
    EXPECT_THAT(repaired(R"(__device__ int turn, box;
__global__ void k(int *out, int n) {
  int me = blockIdx.x;
  for (int i = 0; i < n; ++i) {
    while (atomicAdd(&turn, 0) != me) {}
    if (me == 0) {
      box = i;
      atomicExch(&turn, 1);
    } else {
      out[i] = box;
      )" + std::string(turn) +
                         R"(
    }
  }
}
void run(int *out) { k<<<2, 1>>>(out, 9); }
)"),
                testing::HasSubstr(release));
}

TEST_F(RepairBypass, AWordThatIsWaitedForMayBeAnotherSignalsData) {
  for (const char *use : {"busy[40] = 0;", "while (busy[40]) {}"})
    expectNoRepair(R"(__device__ volatile int go, busy[64];
__device__ int data;
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    busy[threadIdx.x] = 1;
    if (threadIdx.x == 0) {
      data = 2;
      go = 1;
    }
    while (busy[threadIdx.x]) {}
  } else if (threadIdx.x == 0) {
    while (!go) {}
    *out = data;
    )" + std::string(use) +
                       R"(
  }
}
void run(int *out) { k<<<2, 64>>>(out); }
)",
                   unproved);
}

TEST_F(RepairBypass, ABlockPassesOnWhatItHeardThroughTheSameCode) {
  EXPECT_THAT(repaired(R"(__device__ int ready[8], totals[8];
__global__ void k(int *out) {
  int b = blockIdx.x;
  totals[b] = b;
  __threadfence();
  if (b > 0) while (!atomicAdd(&ready[b - 1], 0)) {}
  atomicExch(&ready[b], 1);
  out[b] = totals[0];
}
void run(int *out) { k<<<8, 1>>>(out); }
)"),
              testing::HasSubstr("exchange(1, scoped::release)"));
}

TEST_F(RepairBypass, ALeaderMayTellItsBlockThroughMemory) {
  for (const char *cell : {"__shared__ int count;", "int &count = counts[blockIdx.x];"})
    expectNoRepair(R"(__device__ int flag, length, body[64], counts[2];
__global__ void k(int *out) {
  )" + std::string(cell) +
                       R"(
  if (blockIdx.x == 0) {
    body[threadIdx.x] = 1;
    if (threadIdx.x == 0) { length = 64; atomicExch(&flag, 1); }
    return;
  }
  if (threadIdx.x == 0) {
    count = 0;
    if (atomicAdd(&flag, 0)) count = length;
  }
  __syncthreads();
  if (threadIdx.x < count) out[threadIdx.x] = body[threadIdx.x];
}
void run(int *out) { k<<<2, 64>>>(out); }
)",
                   unproved);
}

TEST_F(RepairBypass, AnUpdateMayPassOnAnEarlierStoresData) {
  EXPECT_THAT(repaired(R"(__device__ int state;
__device__ volatile int first, second;
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    first = 1;
    atomicExch(&state, 1);
  } else if (blockIdx.x == 1) {
    while (atomicAdd(&state, 0) != 1) {}
    second = 1;
    atomicAdd(&state, 1);
  } else {
    while (atomicAdd(&state, 0) != 2) {}
    *out = first + second;
  }
}
void run(int *out) { k<<<3, 1>>>(out); }
)"),
              testing::HasSubstr("exchange(1, scoped::release)"));
}

TEST_F(RepairBypass, ABlockThatSkipsTheSignalNeedsABarrier) {
  auto with = [](const std::string &barrier) {
    return R"(__device__ int flag, data;
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    if (threadIdx.x == 0) { data = 1; atomicExch(&flag, 1); }
    )" + barrier +
           R"(
  } else {
    if (threadIdx.x == 0) while (!atomicAdd(&flag, 0)) {}
    __syncthreads();
  }
  out[blockIdx.x * 64 + threadIdx.x] = data;
}
void run(int *out) { k<<<4, 64>>>(out); }
)";
  };
  expectNoRepair(with(""), unproved);
  expectRepair(with("__syncthreads();"));
}

TEST_F(RepairBypass, TheBlockThatWinsAClaimNeedsABarrierToo) {
  expectNoRepair(R"(__device__ int state, data;
__global__ void k(int *out) {
  __shared__ bool won;
  if (threadIdx.x == 0) won = atomicCAS(&state, 0, 1) == 0;
  __syncthreads();
  if (won) {
    if (threadIdx.x == 0) { data = 1; atomicExch(&state, 2); }
  } else {
    if (threadIdx.x == 0) while (atomicAdd(&state, 0) != 2) {}
    __syncthreads();
  }
  out[blockIdx.x * 64 + threadIdx.x] = data;
}
void run(int *out) { k<<<4, 64>>>(out); }
)",
                 unproved);
}

TEST_F(RepairBypass, AValueThatIsLostFromSightMayLeadToTheData) {
  for (const char *reader :
       {"memcpy(out + 4, data, atomicAdd(&flag, 0) * 4);",
        "memcpy(out + 4, data, atomicMax(&flag, 0) * 4);", "consume(data, atomicAdd(&flag, 0));"})
    expectNoRepair("#include <string.h>\n__device__ void consume(int *, int);\n" +
                       withBlocks(reader),
                   partial);
}

TEST_F(RepairBypass, AnOrdinaryLookMaySaveTheAcquire) {
  auto once = [](const std::string &look) {
    return R"(__device__ int flag, built, data;
__global__ void k(int *out) {
  if (blockIdx.x == 0) { data = 1; atomicExch(&flag, 1); built = 1; return; }
  if ()" + look +
           R"() while (!atomicAdd(&flag, 0)) {}
  out[blockIdx.x] = data;
}
void run(int *out) { k<<<4, 1>>>(out); }
)";
  };
  for (const char *look : {"!built", "!__ldcg(&built)"})
    expectNoRepair(once(look), "may still race");
}

TEST_F(RepairBypass, NoDataIsLoadedOnAnOrdinaryFirstGuess) {
  auto guessing = [](const std::string &guess) {
    return R"(__device__ int current, versions[3];
__global__ void k() {
  int old = )" +
           guess + R"(;
  for (;;) {
    versions[blockIdx.x + 1] = versions[old] + 1;
    int seen = atomicCAS(&current, old, blockIdx.x + 1);
    if (seen == old) break;
    old = seen;
  }
}
void run() { k<<<2, 1>>>(); }
)";
  };
  expectNoRepair(guessing("current"), "no repair is offered");
  EXPECT_THAT(repaired(guessing("atomicAdd(&current, 0)")),
              testing::HasSubstr("fetch_add(0, scoped::acquire)"));
}

TEST_F(RepairBypass, AWordMayPickAValueThatIsLoadedAnyway) {
  auto looking = [](const std::string &look) {
    return R"(__device__ volatile int ready[64], values[64];
__device__ int totals[64];
__global__ void k(const int *in) {
  int b = blockIdx.x, sum = 0;
  )" + look +
           R"(
  if (b > 0) { while (!ready[b - 1]) {} sum += totals[b - 1]; }
  values[b] = in[b];
  totals[b] = sum;
  ready[b] = 1;
}
void run(const int *in) { k<<<64, 1>>>(in); }
)";
  };
  std::string source = looking(
      "if (b > 1) { int is = ready[b - 2], v = values[b - 2]; sum += is ? v : in[b - 2]; }");
  EXPECT_EQ(repaired(source), source);
  expectRepair(looking(""));
}

TEST_F(RepairBypass, AnOrderOnAnotherFlagOfTheArrayDoesNotCount) {
  EXPECT_THAT(repaired(R"(#include <scoped/atomic.h>
__global__ void k(int *ready, int *tile, int w) {
  int b = blockIdx.x, v = 1;
  if (b > w) {
    while (*(volatile int *)&ready[b - 1] == 0) {}
    while (scoped::atomic_ref(ready[b - w], scoped::device).load(scoped::acquire) == 0) {}
    v = tile[b - 1] + tile[b - w];
  }
  tile[b] = v;
  atomicExch(&ready[b], 1);
}
void run(int *ready, int *tile) { k<<<16, 1>>>(ready, tile, 4); }
)"),
              testing::HasSubstr("atomic_thread_fence(scoped::acquire"));
}

TEST_F(RepairBypass, ALeaderAcquiresForDataThatOnlyTheOthersLoad) {
  EXPECT_THAT(repaired(R"(__device__ int flag;
__global__ void k(int *data, int *out) {
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    data[t] = t;
    __syncthreads();
    if (t == 0) atomicExch(&flag, 1);
  } else {
    if (t == 0) while (atomicAdd(&flag, 0) == 0) {}
    __syncthreads();
    if (t != 0) out[t] = ((volatile int *)data)[t];
  }
}
void run(int *data, int *out) { k<<<2, 64>>>(data, out); }
)"),
              testing::HasSubstr("scoped::acquire"));
}

TEST_F(RepairBypass, AnEarlierWaitCoversNoLoadThatALaterLookKeeps) {
  for (const std::string load : {"second;", "*(volatile int *)&second;"})
    expectNoRepair(R"(__device__ int flag, first, second;
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    first = 1;
    atomicExch(&flag, 1);
    *(volatile int *)&second = 2;
    atomicExch(&flag, 2);
    return;
  }
  while (!atomicAdd(&flag, 0)) {}
  out[0] = first;
  int stage = *(volatile int *)&flag;
  int early = )" + load +
                       R"(
  out[1] = stage == 2 ? early : 0;
}
void run(int *out) { k<<<2, 1>>>(out); }
)",
                   "another part of this hand-off");
}

TEST_F(RepairBypass, DataThatBlocksUpdateNeedsDeviceScopeItself) {
  auto adding = [](const std::string &add) {
    return R"(__device__ int sums[2048], done;
__global__ void k(const int *row, int *out) {
  )" + add +
           R"((&sums[row[blockIdx.x] * 256 + threadIdx.x], 1);
  __syncthreads();
  if (threadIdx.x == 0 && atomicAdd(&done, 1) == gridDim.x - 1) *out = sums[5];
}
void run(int *row, int *out) { k<<<8, 256>>>(row, out); }
)";
  };
  expectNoRepair(adding("atomicAdd_block"), "may still race with another block's");
  EXPECT_THAT(repaired(adding("atomicAdd")), testing::HasSubstr("scoped::acq_rel"));
}

TEST_F(RepairBypass, AWaitMayGoByACopyOfItsWord) {
  const std::string source = R"(__device__ int flag, answer, copy, data[64];
__global__ void k(int *out) {
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    data[t] = t;
    if (t == 32) while (!copy) copy = atomicAdd(&answer, 0);
    if (t == 0) atomicExch(&flag, 1);
  } else if (t == 0) {
    while (!atomicAdd(&flag, 0)) {}
    *out = data[40];
    atomicExch(&answer, 1);
  }
}
void run(int *out) { k<<<2, 64>>>(out); }
)";
  EXPECT_EQ(repaired(source), source);
}

TEST_F(RepairBypass, ALoserSeesTheReleaseThroughTheWinnersSwap) {
  EXPECT_THAT(repaired(R"(__device__ int flag, data;
__global__ void k(int *out) {
  if (blockIdx.x == 0) { data = 1; atomicExch(&flag, 1); return; }
  int old = atomicCAS(&flag, 1, 2);
  if (old == 1) { __threadfence(); out[0] = data; }
  else if (old == 2) out[blockIdx.x] = data;
}
void run(int *out) { k<<<4, 1>>>(out); }
)"),
              testing::HasSubstr("scoped::acquire"));
}

TEST_F(RepairBypass, AWiderPollWritesTheWordBack) {
  const std::string source = R"(__device__ int flag, data;
__global__ void k(int *out) {
  if (blockIdx.x == 0) { data = 1; atomicExch(&flag, 1); return; }
  while (!atomicAdd(&flag, 0)) {}
  *out = data;
}
__global__ void peer(int *out) { while (!atomicAdd_system(&flag, 0)) {} __threadfence_system(); *out = data; }
)";
  EXPECT_EQ(repaired(source), source);
}

TEST_F(RepairBypass, AWordMayHaveAUserUnderAnotherName) {
  auto beside = [](const std::string &body, const std::string &launch) {
    return R"(struct Job { int *ready; int (*peek)(int *); };
__global__ void produce(int *data, int *flags, int i) { data[0] = 1; atomicExch(flags + i, 1); }
__global__ void consume(int *data, int *flags, int *out) {
  while (!atomicAdd(flags, 0)) {}
  out[0] = data[0];
}
__global__ void other(int *input, int *word, Job *job, int *result) { )" +
           body + R"( }
void enqueue(const void *kernel);
void run(int *data, int *flags, int *counts, Job *job, int *out, int *log, int i, cudaStream_t *s) {
  produce<<<1, 1, 0, s[0]>>>(data, flags, i);
  consume<<<1, 1, 0, s[1]>>>(data, flags, out);
  )" + launch +
           "\n}\n";
  };
  auto passing = [](const std::string &word) {
    return "other<<<1, 1, 0, s[2]>>>(data, " + word + ", job, log);";
  };
  auto polling = [](const std::string &poll) {
    return "while (!" + poll + ") {}\nresult[0] = input[0];";
  };
  const std::string otherName = "another use of the signal's word";
  expectRepair(beside("atomicAdd(word, 1);", passing("counts")));
  expectRepair(beside(polling("atomicAdd(word, 0)"), passing("flags")));
  expectNoRepair(beside(polling("atomicAdd(word, 0)"), passing("flags + 1")), otherName);
  expectNoRepair(beside(polling("atomicAdd(job->ready, 0)"), passing("counts")), otherName);
  expectNoRepair(beside(polling("job->peek(word)"), passing("flags")), otherName);
  expectNoRepair(beside(polling("atomicAdd(word, 0)"), "enqueue((const void *)other);"), otherName);
  expectNoRepair(beside("result[0] = atomicAdd(word, 0);", passing("flags")), otherName);
  EXPECT_THAT(repaired(beside("atomicExch(word, 1);", passing("flags"))),
              testing::HasSubstr("(*word, scoped::device).exchange(1, scoped::release)"));
}

TEST_F(RepairBypass, OneStaleLoadBreaksAStoreThenLoadProtocol) {
  auto closing = [](const std::string &closer, const std::string &enter, const std::string &leave) {
    return R"(__device__ int users, left;
__device__ volatile int closed;
__global__ void k(int *table, int *out) {
  if (blockIdx.x == 0) {
    closed = 1;
    )" + closer +
           R"(
    table[0] = 1;
  } else {
    )" + enter +
           R"(
    if (!closed) *out = table[0];
    )" + leave +
           R"(
  }
}
void run(int *table, int *out) { k<<<2, 1>>>(table, out); }
)";
  };
  const std::string enter = "atomicAdd(&users, 1);";
  for (const std::string &source :
       {closing("while (atomicCAS(&users, 0, 1 << 20)) {}", enter, "atomicSub(&users, 1);"),
        closing("if (atomicAdd(&users, 0)) while (!atomicAdd(&left, 0)) {}", enter,
                "atomicAdd(&left, 1);"),
        closing("int n = atomicAdd(&users, 0);\nwhile (atomicAdd(&left, 0) < n) {}", enter,
                "atomicAdd(&left, 1);")})
    EXPECT_EQ(repaired(source), source);
}

TEST_F(RepairBypass, ASequenceLocksInnerFenceHasToSpanItsReaders) {
  const std::string source = R"(__device__ volatile int sequence, x, y;
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    sequence = 1;
    __threadfence_block();
    x = 1;
    y = -1;
    __threadfence_block();
    sequence = 2;
    return;
  }
  int before, sum;
  do {
    before = sequence;
    __threadfence();
    sum = x + y;
    __threadfence();
  } while ((before & 1) || before != sequence);
  *out = sum;
}
void run(int *out) { k<<<2, 1>>>(out); }
)";
  expectNoRepair(source, "sequence lock");
}

TEST_F(RepairBypass, ARestrictedArgumentMayStayInARegisterAcrossAFence) {
  auto declaring = [](const std::string &box) {
    return R"(__device__ volatile int ping, pong;
__global__ void k()" +
           box + R"(, int *out) {
  if (blockIdx.x == 0) { box[0] = 1; ping = 1; while (!pong) {} *out = box[0]; }
  else { while (!ping) {} box[0] *= 2; pong = 1; }
}
void run(int *box, int *out) { k<<<2, 1>>>(box, out); }
)";
  };
  expectRepair(declaring("int *box"));
  const std::string restricted = declaring("int *__restrict__ box");
  EXPECT_EQ(repaired(restricted), restricted);
}

} // namespace
} // namespace fencelint::test
