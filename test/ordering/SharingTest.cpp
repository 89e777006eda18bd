// What shows that two threads share a word or its data: launches, peers, the host and tables.

#include "test/ordering/Warnings.h"

namespace fencelint::test {
namespace {

using testing::IsEmpty;

class Sharing : public Ordering {};

TEST_F(Sharing, FormsFromRealProjectsHaveJustTheirFaults) {
  expectMarkedFaults(readFixtures("field", ".cu"));
}

const std::string blockScoped =
    "__global__ void tally(int *sum) { atomicAdd_block(sum + blockIdx.y, 1); }\n";

TEST_F(Sharing, ALaunchInAnotherUnitGivesTheGrid) {
  write("kernel.cu", blockScoped);
  auto launchWith = [&](const std::string &grid) {
    write("main.cu", "__global__ void tally(int *sum);\nvoid run(int *sum) { tally<<<" + grid +
                         ", 32>>>(sum); }\n");
    return warnings();
  };
  EXPECT_THAT(launchWith("dim3(1, 4)"), IsEmpty());
  EXPECT_THAT(launchWith("dim3(2, 4)"),
              testing::ElementsAre(testing::Field(&Warning::check, "narrow-scope")));
}

TEST_F(Sharing, ALaunchInAnotherUnitJoinsTwoKernelsBuffers) {
  expectMarkedFaults({{"kernels.cu", R"(__global__ void post(int *out, volatile int *sent) {
  *out = 1;
  *sent = 1; // fault: missing-release
}
__global__ void await(int *in, volatile int *arrived, int *sum) {
  while (!*arrived) {}
  __threadfence();
  *sum = *in;
}
)"},
                      {"main.cu", R"(__global__ void post(int *, volatile int *);
__global__ void await(int *, volatile int *, int *);
void run(int *data, int *flag, int *sum, cudaStream_t one, cudaStream_t other) {
  await<<<1, 1, 0, one>>>(data, flag, sum);
  post<<<1, 1, 0, other>>>(data, flag);
}
)"}});
}

TEST_F(Sharing, ALaunchByAConfigurationGivesTheGrid) {
  write("a.cu", blockScoped + R"(void run(int *sum) {
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(2, 4);
  config.blockDim = dim3(32);
  cudaLaunchKernelEx(&config, tally, sum);
}
)");
  EXPECT_THAT(warnings(), testing::SizeIs(1));
}

TEST_F(Sharing, AnImportedFlagIsThePeersOwn) {
  expectMarkedFaults(
      {{"a.cu",
        R"(__global__ void swap(int *theirs, volatile int *sent, const int *ours, volatile int *arrived, int *out) {
  *theirs = 1;
  __threadfence();
  *sent = 1; // fault: narrow-scope
  while (!*arrived) {}
  __threadfence_system();
  *out = *ours;
}
void run(cudaIpcMemHandle_t data, cudaIpcMemHandle_t flag, int *ours, int *arrived, int *out) {
  int *theirs, *sent;
  cudaIpcOpenMemHandle((void **)&theirs, data, cudaIpcMemLazyEnablePeerAccess);
  cudaIpcOpenMemHandle((void **)&sent, flag, cudaIpcMemLazyEnablePeerAccess);
  swap<<<1, 1>>>(theirs, sent, ours, arrived, out);
}
)"}});
}

TEST_F(Sharing, TheHostNeedsItsOwnAcquire) {
  auto drain = [](const std::string &wait) {
    return Texts{
        {"a.cu",
         R"(__global__ void k(int *data, volatile int *flag) { *data = 1; __threadfence_system(); *flag = 1; }
int run(int *data, volatile int *flag) {
  k<<<1, 1>>>(data, flag);
  )" + wait + "\n  return *data;\n}\n"}};
  };
  expectMarkedFaults(drain("while (!*flag) {} // fault: missing-acquire"));
  expectMarkedFaults(drain("while (!*flag) {} __sync_synchronize();"));
  expectMarkedFaults(drain(R"(while (!*flag) {} asm volatile("mfence" ::: "memory");)"));
}

TEST_F(Sharing, ACounterInItsPayloadsBufferIsStillACounter) {
  expectMarkedFaults({{"a.cu", R"(__global__ void k(float *scratch, float *out, int n) {
  extern __shared__ float own[];
  unsigned *ticket = (unsigned *)(own + n);
  for (int i = threadIdx.x; i < n; i += blockDim.x) atomicAdd(&own[i], 1);
  for (int i = threadIdx.x; i < n; i += blockDim.x) atomicAdd(&scratch[i], own[i]);
  __syncthreads();
  if (threadIdx.x == 0) *ticket = atomicAdd((unsigned *)(scratch + n), 1); // fault: missing-acquire missing-release
  __syncthreads();
  if (*ticket == gridDim.x - 1)
    for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = scratch[i];
}
)"}});
}

TEST_F(Sharing, AFlagUnderALockLeavesItsDataToTheLock) {
  expectMarkedFaults(
      {{"a.cu", R"(__global__ void k(int *lock, volatile int *isFull, int *slot, int *out) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  if (*isFull == 1) out[blockIdx.x] = *slot;
  else { *slot = blockIdx.x; *isFull = 1; }
  __threadfence();
  atomicExch(lock, 0);
}
)"}});
}

TEST_F(Sharing, KernelsInTheDefaultStreamHandNothingOver) {
  expectMarkedFaults(
      {{"a.cu",
        R"(__global__ void prepare(int *data, volatile int *ready) { *data = 1; *ready = 1; }
__global__ void use(int *data, volatile int *ready, int *out) { while (!*ready) {} *out = *data; }
void run(int *data, int *ready, int *out) {
  prepare<<<1, 1>>>(data, ready);
  use<<<1, 1>>>(data, ready, out);
}
)"}});
}

} // namespace
} // namespace fencelint::test
