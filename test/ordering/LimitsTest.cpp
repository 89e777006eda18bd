#include "test/ordering/Warnings.h"

#include "llvm/Support/FormatVariadic.h"

namespace fencelint::test {
namespace {

class Limits : public Ordering {};

TEST_F(Limits, SurvivesRecursionAndFunctionPointers) {
  expectMarkedFaults({{"a.cu", R"(__device__ int odd(int n);
__device__ int even(int n) { return n == 0 ? 1 : odd(n - 1) + even(n / 2); }
__device__ int odd(int n) { return n == 0 ? 0 : even(n - 1); }
__global__ void recursive(int *lock, int *sum, int n) {
  int value = even(n);
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  *sum += value;
  atomicExch(lock, 0); // fault: missing-release
}
__global__ void indirect(int *lock, int *sum, void (*mayFence)()) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  mayFence();
  *sum += 1;
  mayFence();
  atomicExch(lock, 0);
}
)"}});
}

TEST_F(Limits, FinishesAThousandHandOffs) {
  constexpr int count = 1000;
  std::string variables;
  std::string posts;
  std::string waits;
  for (int index = 0; index < count; ++index) {
    variables += llvm::formatv("__device__ int box{0}, flag{0};\n", index);
    posts += llvm::formatv("box{0} = 1; __threadfence(); atomicExch(&flag{0}, 1);\n", index);
    waits +=
        llvm::formatv("while (!atomicAdd(&flag{0}, 0)); __threadfence(); sum += box{0};\n", index);
  }
  // The one fault, at the very end, shows that the analysis got there.
  expectMarkedFaults(
      {{"a.cu", variables + R"(__device__ int box, flag;
__global__ void k(int *out) {
if (threadIdx.x != 0) return;
int sum = 0;
if (blockIdx.x == 0) {
)" + posts + "box = 1; __threadfence(); atomicExch(&flag, 1);\n} else {\n" +
                    waits + R"(while (!atomicAdd(&flag, 0)); // fault: missing-acquire
out[blockIdx.x] = sum + box;
}
}
)"}});
}

} // namespace
} // namespace fencelint::test
