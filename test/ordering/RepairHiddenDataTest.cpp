// A signal that is mended for one word of data must not leave other data behind.

#include "test/ordering/RepairSafety.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;

const std::string partial = "another part of this hand-off cannot be repaired";

class RepairHiddenData : public RepairSafety {
protected:
  /// Only `carry` plainly passes from block to block. No barrier orders the other accesses.
  static std::string withArguments(const std::string &arguments) {
    return R"(__device__ int flag[8], carry[8];
__global__ void stage(const float *in, float *out) {
  int b = blockIdx.x, t = threadIdx.x;
  if (t == 0 && b > 0) {
    while (!atomicAdd(&flag[b - 1], 0)) {}
    carry[b] += carry[b - 1];
  }
  out[b * 64 + t] += in[b * 64 + t];
  if (t == 0) atomicExch(&flag[b], 1);
}
void run(float *a, float *b, float **table, bool isInPlace) {
  float *c, *d;
  cudaMalloc(&c, 4096);
  cudaMallocManaged(&d, 4096);
  stage<<<8, 64>>>()" +
           arguments + ");\n}\n";
  }

  static std::string withFence(const std::string &fence) {
    return R"(__device__ int data[64], flag;
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    data[threadIdx.x] = 1;
    )" + fence +
           R"(
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(&flag, 1);
  } else {
    if (threadIdx.x == 0) while (!atomicAdd(&flag, 0)) {}
    __syncthreads();
    out[threadIdx.x] = data[threadIdx.x];
  }
}
void run(int *out) { k<<<2, 64>>>(out); }
)";
  }
};

TEST_F(RepairHiddenData, TwoArgumentsMayBeOneBuffer) {
  for (const char *arguments : {"a, a + 64", "a, isInPlace ? a : b", "table[0], table[1]"})
    expectNoRepair(withArguments(arguments), unproved);
  for (const char *arguments : {"a, b", "c, d"})
    expectRepair(withArguments(arguments));
}

TEST_F(RepairHiddenData, AStreamMayPassTheDataOn) {
  auto with = [](const std::string &barrier) {
    return R"(__device__ int length, flag;
__global__ void produce(float *body) {
  body[threadIdx.x] = 1;
  )" + barrier +
           R"(
  if (threadIdx.x == 0) { length = 64; atomicExch(&flag, 1); }
}
__global__ void gate(int *out) {
  while (!atomicAdd(&flag, 0)) {}
  *out = length;
}
void run(float *body, float *copy, int *out, cudaStream_t s, cudaStream_t t) {
  produce<<<1, 64, 0, s>>>(body);
  gate<<<1, 1, 0, t>>>(out);
  cudaMemcpyAsync(copy, body, 256, cudaMemcpyDefault, t);
}
)";
  };
  expectNoRepair(with(""), unproved);
  expectRepair(with("__syncthreads();"));
}

TEST_F(RepairHiddenData, AVariableMayComeAsAnArgument) {
  EXPECT_THAT(repaired(R"(__device__ int length, flag, body[64];
__global__ void produce() {
  body[threadIdx.x] = 1;
  if (threadIdx.x == 0) { length = 64; atomicExch(&flag, 1); }
}
__global__ void consume(const int *used, int *out) {
  while (!atomicAdd(&flag, 0)) {}
  *out = used[length - 1];
}
void run(int *out, cudaStream_t s, cudaStream_t t) {
  int *used;
  cudaGetSymbolAddress((void **)&used, body);
  produce<<<1, 64, 0, s>>>();
  consume<<<1, 1, 0, t>>>(used, out);
}
)"),
              HasSubstr("__syncthreads();"));
}

TEST_F(RepairHiddenData, FieldsOfTwoTypesMayBeTheSameBytes) {
  expectNoRepair(R"(__device__ int length, flag;
__global__ void k(float2 *body, float *out) {
  if (blockIdx.x == 0) {
    body[threadIdx.x].x = 1;
    if (threadIdx.x == 0) { length = 32; atomicExch(&flag, 1); }
  } else if (threadIdx.x == 0) {
    while (!atomicAdd(&flag, 0)) {}
    *out = reinterpret_cast<float4 *>(body)[length - 1].z;
  }
}
void run(float2 *body, float *out) { k<<<2, 64>>>(body, out); }
)",
                 unproved);
}

TEST_F(RepairHiddenData, AChildKernelMayReadAnything) {
  expectNoRepair(R"(__device__ int length, flag;
__global__ void child(const float *body) { printf("%f", body[threadIdx.x]); }
__global__ void k(float *body) {
  if (blockIdx.x == 0) {
    body[threadIdx.x] = 1;
    if (threadIdx.x == 0) { length = 64; atomicExch(&flag, 1); }
  } else if (threadIdx.x == 0) {
    while (!atomicAdd(&flag, 0)) {}
    child<<<1, length>>>(body);
  }
}
void run(float *body) { k<<<2, 64>>>(body); }
)",
                 unproved);
}

TEST_F(RepairHiddenData, TheHostMayWriteThroughALibrary) {
  expectNoRepair(R"(#include <algorithm>
#include <atomic>
__global__ void serve(const int *request, int *reply, volatile int *go, volatile int *done) {
  while (!*go) {}
  *reply = request[0];
  *done = 1;
}
int ask(int *request, int *reply, volatile int *go, volatile int *done) {
  serve<<<1, 1>>>(request, reply, go, done);
  std::fill(request, request + 16, 7);
  *go = 1;
  while (!*done) {}
  std::atomic_thread_fence(std::memory_order_acquire);
  return *reply;
}
)",
                 partial);
}

TEST_F(RepairHiddenData, TheHostsFenceHasToComeBeforeItsLibraryCalls) {
  auto reading = [](const std::string &host) {
    return R"(#include <atomic>
#include <numeric>
void acquire() { std::atomic_thread_fence(std::memory_order_acquire); }
__global__ void serve(int *reply, volatile int *done) {
  reply[0] = 1;
  reply[1] = 2;
  *done = 1;
}
int ask(int *reply, volatile int *done, bool isChecked) {
  serve<<<1, 1>>>(reply, done);
  while (!*done) {}
  int first = 0;
  )" + host +
           R"(
  return first + sum;
}
)";
  };
  const std::string use = "acquire();\nfirst = reply[0];\n";
  const std::string call = "int sum = std::accumulate(reply, reply + 2, 0);\n";
  expectRepair(reading(use + call));
  expectNoRepair(reading(call + use), partial);
  expectNoRepair(reading("if (isChecked) {\n" + use + "}\n" + call), partial);
}

TEST_F(RepairHiddenData, AnAcquireCoversEveryArmThatReadsData) {
  expectNoRepair(
      R"(__global__ void k(int *result, int *error, volatile int *state, int *out, int n) {
  if (blockIdx.x == 0) {
    if (n) { *result = n; *state = 1; }
    else { *error = 1; *state = 2; }
    return;
  }
  for (int seen;;) {
    if ((seen = *state) == 1) { out[0] = __ldcg(result); break; }
    else if (seen == 2) { out[1] = __ldcg(error); break; }
  }
}
void run(int *a, int *b, int *c, int *d, int n) { k<<<2, 1>>>(a, b, c, d, n); }
)",
      partial);
}

TEST_F(RepairHiddenData, OnlyASeqCstFenceWorksAcrossABarrier) {

  EXPECT_THAT(repaired(withFence(R"(asm volatile("fence.acq_rel.gpu;" ::: "memory");)")),
              HasSubstr("exchange(1, scoped::release)"));
  EXPECT_THAT(repaired(withFence("__threadfence();")),
              testing::AllOf(HasSubstr("scoped::seq_cst"), HasSubstr("atomicExch(&flag, 1)")));
}

TEST_F(RepairHiddenData, TwoLaunchesMayShareABlocksSlice) {
  auto launched = [](const std::string &launches) {
    return R"(__device__ int lock, count, totals[256];
__global__ void k() {
  if (threadIdx.x == 0) {
    while (atomicCAS(&lock, 0, 1)) {}
    ++count;
  }
  __syncthreads();
  totals[blockIdx.x * 64 + threadIdx.x] += 1;
  if (threadIdx.x == 0) atomicExch(&lock, 0);
}
void run(cudaStream_t s, cudaStream_t t) { )" +
           launches + " }\n";
  };
  expectNoRepair(launched("k<<<4, 64, 0, s>>>(); k<<<4, 64, 0, t>>>();"), unproved);
  expectRepair(launched("k<<<4, 64>>>(); k<<<4, 64>>>();"));
}

TEST_F(RepairHiddenData, AGridsLockMayGuardSharedMemoryToo) {
  auto with = [](const std::string &barrier) {
    return R"(__device__ int lock, total;
__global__ void k() {
  __shared__ int sums[32];
  int lane = threadIdx.x % 32;
  if (lane == 0) while (atomicCAS(&lock, 0, 1)) {}
  __syncwarp();
  sums[lane] += 1;
  )" + barrier +
           R"(
  if (lane == 0) { ++total; atomicExch(&lock, 0); }
}
void run() { k<<<4, 128>>>(); }
)";
  };
  expectNoRepair(with(""), unproved);
  expectRepair(with("__syncwarp();"));
}

TEST_F(RepairHiddenData, ANewBarrierMayPartAFenceFromItsSignal) {
  EXPECT_THAT(repaired(R"(__device__ int data[64], flag;
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    data[threadIdx.x] = 1;
    __threadfence();
    if (threadIdx.x == 0) atomicExch(&flag, 1);
  } else if (blockIdx.x == 1 && threadIdx.x == 0) {
    while (!atomicAdd(&flag, 0)) {}
    __threadfence();
    out[0] = data[63];
  } else if (threadIdx.x == 0) {
    while (!atomicAdd(&flag, 0)) {}
    out[1] = data[63];
  }
}
void run(int *out) { k<<<3, 64>>>(out); }
)"),
              testing::AllOf(HasSubstr("__syncthreads();"), HasSubstr("scoped::seq_cst")));
}

TEST_F(RepairHiddenData, AKernelMayRunOnAnotherGpu) {
  auto switching = [](const std::string &call) {
    return R"(#include <cuda.h>
void useDevice(int);
__global__ void produce(int *data, int *flag) { *data = 1; atomicExch(flag, 1); }
__global__ void consume(int *data, int *flag, int *out) {
  while (!atomicAdd(flag, 0)) {}
  *out = *data;
}
void run(int *out, CUcontext other, cudaStream_t s, cudaStream_t t) {
  int *data, *flag;
  cudaMallocManaged(&data, 4);
  cudaMallocManaged(&flag, 4);
  consume<<<1, 1, 0, s>>>(data, flag, out);
  )" + call +
           R"(
  produce<<<1, 1, 0, t>>>(data, flag);
}
)";
  };
  EXPECT_THAT(repaired(switching("cuCtxSetCurrent(other);")), HasSubstr("scoped::system"));
  expectNoRepair(switching("useDevice(1);"), "another GPU");
}

TEST_F(RepairHiddenData, AnotherBlockMayReachSharedMemory) {
  expectNoRepair(R"(__device__ int flag, header;
__device__ int *inFirstBlock(int *own) {
  int *peer;
  asm("mapa.u64 %0, %1, 0;" : "=l"(peer) : "l"(own));
  return peer;
}
__global__ void k(int *out) {
  __shared__ int tile[128];
  int *peer = inFirstBlock(tile);
  __syncthreads();
  if (blockIdx.x == 0) {
    tile[threadIdx.x] = 1;
    if (threadIdx.x == 0) { header = 1; atomicExch(&flag, 1); }
  } else if (threadIdx.x == 0) {
    while (!atomicAdd(&flag, 0)) {}
    *out = header + peer[77];
  }
}
void run(int *out) { k<<<2, 128>>>(out); }
)",
                 unproved);
}

TEST_F(RepairHiddenData, AStreamMayPassDataOnAtTheEndOfAChain) {
  auto relaying = [](const std::string &barrier) {
    return R"(__device__ int first, second, size, quarter;
__global__ void produce(float *bulk) {
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    bulk[t] = t;
    )" + barrier +
           R"(
    if (t == 0) { size = 128; atomicExch(&first, 1); }
  } else if (t == 0) {
    while (!atomicAdd(&first, 0)) {}
    quarter = size / 4;
    atomicExch(&second, 1);
  }
}
__global__ void gate(int *count) {
  while (!atomicAdd(&second, 0)) {}
  *count = quarter;
}
void run(cudaStream_t a, cudaStream_t b) {
  float *bulk;
  int *count;
  cudaMalloc(&bulk, 512);
  cudaMalloc(&count, 4);
  produce<<<2, 128, 0, a>>>(bulk);
  gate<<<1, 1, 0, b>>>(count);
}
)";
  };
  expectNoRepair(relaying(""), unproved);
  expectRepair(relaying("__syncthreads();"));
}

TEST_F(RepairHiddenData, ALinkToAKernelThatOnlyWaitsGetsItsRelease) {
  EXPECT_THAT(repaired(R"(__device__ unsigned count, ready;
__device__ float parts[8], sum;
__global__ void produce() {
  parts[blockIdx.x] = 1;
  if (atomicAdd(&count, 1) == gridDim.x - 1) {
    for (int b = 0; b < gridDim.x; ++b) sum += parts[b];
    atomicExch(&ready, 1);
  }
}
__global__ void gate() { while (!atomicAdd(&ready, 0)) {} }
void run(cudaStream_t a, cudaStream_t b) {
  produce<<<8, 1, 0, a>>>();
  gate<<<1, 1, 0, b>>>();
}
)"),
              HasSubstr("(ready, scoped::device).exchange(1, scoped::release)"));
}

TEST_F(RepairHiddenData, AnArmThatTheWholeGridTakesIsNoPartOfTheOther) {
  EXPECT_THAT(repaired(R"(__device__ unsigned count;
__global__ void k(int *parts, int *out) {
  __shared__ int tile[64];
  __shared__ bool isLast;
  int t = threadIdx.x;
  tile[t] = t;
  __syncthreads();
  if (gridDim.x == 1) {
    out[t] = tile[63 - t];
    return;
  }
  if (t == 0) {
    parts[blockIdx.x] = tile[5];
    isLast = atomicAdd(&count, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast) {
    tile[t] = parts[t];
    __syncthreads();
    out[t] = tile[63 - t];
  }
}
void run(int *parts, int *out, int blocks) { k<<<blocks, 64>>>(parts, out); }
)"),
              HasSubstr("scoped::acq_rel"));
  EXPECT_THAT(warnings(), testing::IsEmpty());
}

TEST_F(RepairHiddenData, APointerThatIsNotTracedMayComeToTwoGpus) {
  auto locking = [](const std::string &host) {
    return R"(struct Sum { int lock, total; };
__global__ void add(Sum *sum) {
  while (atomicCAS(&sum->lock, 0, 1)) {}
  sum->total += 1;
  atomicExch(&sum->lock, 0);
}
)" + host;
  };
  auto launchingOn = [&](const std::string &device) {
    return locking(R"(void share(Sum **views) {
  cudaMallocManaged(&views[0], sizeof(Sum));
  views[1] = views[0];
}
void run(Sum **views) {
  for (int g = 0; g < 2; ++g) {
    cudaSetDevice()" +
                   device + R"();
    add<<<8, 1>>>(views[g]);
  }
}
)");
  };
  expectRepair(launchingOn("0"));
  expectNoRepair(launchingOn("g"), "another GPU");
  expectNoRepair(
      locking("void run(int gpu, Sum *sum) { cudaSetDevice(gpu); add<<<8, 1>>>(sum); }\n"),
      "another GPU");
  expectRepair(locking(R"(void run(int gpu) {
  Sum *sum;
  cudaSetDevice(gpu);
  cudaMalloc(&sum, sizeof(Sum));
  add<<<8, 1>>>(sum);
}
)"));
  expectNoRepair(launchingOn("0") + R"(void use(int gpu) { cudaSetDevice(gpu); }
void start(Sum *sum) { add<<<8, 1>>>(sum); }
)",
                 "another GPU");
  expectNoRepair(locking(R"(void run(Sum **sum, void (*start)(Sum *)) {
  cudaMallocManaged(sum, sizeof(Sum));
  for (int g = 0; g < 2; ++g) { cudaSetDevice(g); start(*sum); }
}
)"),
                 "another GPU");
  expectNoRepair(locking(R"(void run(Sum *sum, cudaIpcMemHandle_t *handle) {
  cudaIpcGetMemHandle(handle, sum);
  add<<<8, 1>>>(sum);
}
)"),
                 "another GPU");
}

TEST_F(RepairHiddenData, AnUnseenCallMayPollManagedMemoryBesideTheKernel) {
  auto calling = [](const std::string &calls) {
    return R"(void print(int *flag, int *data);
__global__ void k(int *flag, int *data, int *out) {
  if (blockIdx.x == 0) { *data = 1; atomicExch(flag, 1); }
  else { while (!atomicAdd(flag, 0)) {} *out = *data; }
}
void run() {
  int *flag, *data, *out;
  cudaMallocManaged(&flag, 4); cudaMallocManaged(&data, 4); cudaMalloc(&out, 4);
  k<<<2, 1>>>(flag, data, out);
  )" + calls +
           "\n}\n";
  };
  expectNoRepair(calling("print(flag, data);"), "host code that is not followed");
  expectRepair(calling("cudaDeviceSynchronize(); print(flag, data);"));
}

TEST_F(RepairHiddenData, AClusterIsNotTakenToSpanTheGrid) {
  auto fencing = [](const std::string &scope) {
    return R"(__device__ int flag, data;
__global__ void k(int *out) {
  if (blockIdx.x == 0) { data = 1; atomicExch(&flag, 1); return; }
  while (!atomicAdd(&flag, 0)) {}
  asm volatile("fence.acq_rel.)" +
           scope + R"(;" ::: "memory");
  out[blockIdx.x] = data;
}
void run(int *out) { k<<<8, 1>>>(out); }
)";
  };
  expectNoRepair(fencing("cluster"), "whether this cluster spans the threads");
  expectRepair(fencing("gpu"));
}

TEST_F(RepairHiddenData, ABlocksFenceCountsForNoLockInGlobalMemory) {
  auto locking = [](const std::string &word, const std::string &launches) {
    return R"(__global__ void k(int *locks, int *sums, const int *labels) {
  int at = )" +
           word + R"(;
  while (atomicCAS(&locks[at], 0, 1)) {}
  sums[at] += threadIdx.x;
  __threadfence_block();
  atomicExch(&locks[at], 0);
}
void run(int *locks, int *sums, int *labels, cudaStream_t *streams) { )" +
           launches + " }\n";
  };
  const std::string once = "k<<<8, 32>>>(locks, sums, labels);";
  expectRepair(locking("blockIdx.x", once));
  expectRepair(locking("labels[blockIdx.x]", once));
  expectRepair(
      locking("blockIdx.x",
              "for (int s = 0; s < 2; ++s) k<<<8, 32, 0, streams[s]>>>(locks, sums, labels);"));
}

TEST_F(RepairHiddenData, AFenceDoesNotOrderUnseenCodeBetweenItAndItsSignal) {
  auto handOff = [&](const std::string &writer, const std::string &reader) {
    return repaired(R"(__device__ int flag, length, body[16];
__device__ int use(int *body);
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    length = 16;
    )" + writer + R"(
    atomicExch(&flag, 1);
    return;
  }
  while (!atomicAdd(&flag, 0)) {}
  )" + reader + R"(
  out[1] = length;
}
void run(int *out) { k<<<2, 1>>>(out); }
)");
  };
  for (const std::string &text :
       {handOff("__threadfence(); use(body);", "*out = *body;"),
        handOff("", "*out = use(body); __threadfence();"),
        handOff("__threadfence(); *body = 1;", "*out = length; use(body);")}) {
    EXPECT_THAT(text, HasSubstr("scoped::release"));
    EXPECT_THAT(text, HasSubstr("scoped::acquire"));
  }
}

TEST_F(RepairHiddenData, AChainMayEndInUnseenCode) {
  std::string text = repaired(R"(__device__ int first, second, body[16];
__device__ void use(int *body);
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    body[0] = 1;
    atomicExch(&first, 1);
  } else if (blockIdx.x == 1) {
    while (!atomicAdd(&first, 0)) {}
    *out = body[0];
    atomicExch(&second, 1);
  } else {
    while (!atomicAdd(&second, 0)) {}
    use(body);
  }
}
void run(int *out) { k<<<3, 1>>>(out); }
)");
  EXPECT_EQ(llvm::StringRef(text).count("scoped::release"), 2U) << text;
  EXPECT_EQ(llvm::StringRef(text).count("scoped::acquire"), 2U) << text;
}

TEST_F(RepairHiddenData, AnUpdateThatShutsAWaitIsDataForAnEarlierOne) {
  for (auto [shut, open] : {std::pair("atomicAdd", "atomicSub"), {"atomicXor", "atomicXor"}}) {
    std::string text = repaired(std::string(R"(__device__ int busy, started, data;
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    )") + shut + R"((&busy, 1);
    atomicExch(&started, 1);
    data = 1;
    )" + open + R"((&busy, 1);
  } else {
    while (!atomicAdd(&started, 0)) {}
    while (atomicAdd(&busy, 0)) {}
    *out = data;
  }
}
void run(int *out) { k<<<2, 1>>>(out); }
)");
    EXPECT_EQ(llvm::StringRef(text).count("scoped::release"), 2U) << text;
    EXPECT_EQ(llvm::StringRef(text).count("scoped::acquire"), 2U) << text;
  }
}

TEST_F(RepairHiddenData, AWaitOnTwoWordsMayReadThemOutOfOrder) {
  expectNoRepair(R"(__device__ int items, slots[8];
__device__ volatile int closed;
__global__ void k(int *out, int n) {
  if (blockIdx.x == 0) {
    for (int i = 0; i < n; ++i) { slots[i] = i; atomicAdd(&items, 1); }
    closed = 1;
    return;
  }
  for (int head = 0;; ++head) {
    int isClosed, count;
    do {
      isClosed = closed;
      count = *(volatile int *)&items;
    } while (count == head && !isClosed);
    if (count == head) break;
    *out += slots[head];
  }
}
void run(int *out, int n) { k<<<2, 1>>>(out, n); }
)",
                 "another part of this hand-off");
}

TEST_F(RepairHiddenData, AKernelThatOnlyWaitsStandsForThoseBehindIt) {
  auto signalling = [](const std::string &signal) {
    return R"(__device__ int flag, data[256];
__global__ void produce() { data[threadIdx.x] = 1; )" +
           signal + R"( }
__global__ void gate() { while (flag == 0) {} }
__global__ void consume(int *out) { out[threadIdx.x] = data[255 - threadIdx.x]; }
void run(int *out, cudaStream_t one, cudaStream_t other) {
  gate<<<1, 1, 0, one>>>();
  consume<<<1, 256, 0, one>>>(out);
  produce<<<1, 256, 0, other>>>();
}
)";
  };
  expectNoRepair(signalling("atomicExch(&flag, 1);"), unproved);
  EXPECT_THAT(repaired(signalling("__syncthreads(); if (threadIdx.x == 0) atomicExch(&flag, 1);")),
              testing::HasSubstr("scoped::acquire"));
}

TEST_F(RepairHiddenData, AKernelSignalsAndWaitsForItsNeighboursInAStream) {
  std::string text = repaired(R"(__global__ void post(int *flag) { *flag = 1; }
__global__ void gate(int *flag) { while (*flag == 0) {} __threadfence_block(); }
void run(int *flag, cudaStream_t a, cudaStream_t b) {
  gate<<<1, 1, 0, a>>>(flag);
  post<<<1, 1, 0, b>>>(flag);
}
)");
  EXPECT_THAT(text, testing::HasSubstr("fence(scoped::release, scoped::device)"));
  EXPECT_THAT(text, testing::HasSubstr("fence(scoped::acquire, scoped::device)"));
}

TEST_F(RepairHiddenData, TheLaunchesCountWhereAUnitHasNoAtomic) {
  EXPECT_THAT(repaired(R"(__global__ void gate(int *flag) { while (*flag == 0) {} }
void run(int *flag) {
  gate<<<1, 1>>>(flag);
  *(volatile int *)flag = 1;
}
)"),
              testing::HasSubstr("atomic_ref(*flag, scoped::system)"));
}

TEST_F(RepairHiddenData, TheHostsRepairMendsTheKernelsSideToo) {
  expectRepair(R"(__global__ void fill(int *data) { data[0] = 1; }
__global__ void post(int *trailer, volatile int *flag, int last) {
  if (last) { *trailer = last; __threadfence_system(); }
  *flag = 1;
}
int run(int *data, int *trailer, volatile int *flag, int last) {
  fill<<<1, 1>>>(data);
  post<<<1, 1>>>(trailer, flag, last);
  while (*flag == 0) {}
  return data[0] + *trailer;
}
)");
}

TEST_F(RepairHiddenData, TheHostMayWriteDataAfterItsFence) {
  expectNoRepair(R"(#include <atomic>
struct Request { int count, *items; };
__global__ void serve(volatile int *go, Request *request, int *out) {
  while (*go == 0) {}
  *out = request->count + request->items[0];
}
void ask(volatile int *go, Request *request, int *items, int *out) {
  serve<<<1, 1>>>(go, request, out);
  request->count = 1;
  std::atomic_thread_fence(std::memory_order_release);
  items[0] = 7;
  *go = 1;
}
)",
                 partial);
}

TEST_F(RepairHiddenData, AFenceIsWidenedOnlyIfItStandsWhereANewOneWould) {
  auto writing = [](const std::string &writer) {
    return R"(struct Job { int *result; };
__global__ void k(Job *job, int *results, int *length, int *flag, int *out) {
  if (blockIdx.x == 0) {
    *length = 1;
    )" + writer +
           R"(
    atomicExch(flag, 1);
  } else {
    while (!atomicAdd(flag, 0)) {}
    __threadfence();
    *out = *length + results[0];
  }
}
void run(Job *job, int *a, int *b, int *c, int *d) { k<<<2, 1>>>(job, a, b, c, d); }
)";
  };
  EXPECT_THAT(repaired(writing("job->result[0] = 1; __threadfence_block();")),
              testing::Not(testing::HasSubstr("__threadfence_block")));
  for (const char *writer :
       {"__threadfence_block(); job->result[0] = 1;", "__threadfence_block(); __syncthreads();"})
    EXPECT_THAT(repaired(writing(writer)), testing::HasSubstr("exchange(1, scoped::release)"));
}

TEST_F(RepairHiddenData, ASemaphoreReleasesNothingForAnotherWord) {
  expectRepair(R"(#include <cuda/semaphore>
__device__ cuda::counting_semaphore<cuda::thread_scope_device, 8> slots(4);
__global__ void k(int *data, int *flag, int *out) {
  if (blockIdx.x == 0) {
    slots.acquire();
    *data = 4;
    slots.release();
    atomicExch(flag, 1);
  } else {
    while (!atomicAdd(flag, 0)) {}
    *out = *data;
  }
}
void run(int *data, int *flag, int *out) { k<<<2, 1>>>(data, flag, out); }
)");
}

TEST_F(RepairHiddenData, AnotherWarpMayCopyTheDataAsynchronously) {
  expectNoRepair(R"(__device__ int flag, tile[33];
__global__ void k(int *out) {
  __shared__ int copy[32];
  int t = threadIdx.x;
  if (blockIdx.x == 0) {
    if (t == 0) { tile[0] = tile[32] = 1; atomicExch(&flag, 1); }
  } else if (t == 0) {
    while (!atomicAdd(&flag, 0)) {}
    *out = tile[32];
  } else if (t >= 32) {
    unsigned to = __cvta_generic_to_shared(copy + t - 32);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(tile + t - 32) : "memory");
  }
}
void run(int *out) { k<<<2, 64>>>(out); }
)",
                 partial);
}

} // namespace
} // namespace fencelint::test
