// fencelint-counter-reset and fencelint-float-minmax.

#include "test/ordering/Warnings.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;

class CounterReset : public Ordering {};

TEST_F(CounterReset, FindsAResetThatOthersMayStillPoll) {
  expectMarkedFaults({{"a.cu", R"(__device__ void meet(int *count) {
  atomicAdd(count, 1);
  while (atomicAdd(count, 0) < gridDim.x) {}
}
__global__ void early(int *count) {
  meet(count);
  if (blockIdx.x == 0) atomicExch(count, 0); // fault: counter-reset
}
__global__ void onceAllHaveLeft(int *arrived, int *left) {
  meet(arrived);
  if (atomicInc((unsigned *)left, gridDim.x - 1) == gridDim.x - 1) atomicExch(arrived, 0);
}
__global__ void afterAnotherBarrier(int *first, int *second) {
  meet(first);
  meet(second);
  if (blockIdx.x == 0) atomicExch(first, 0);
}
__global__ void turnstile(volatile int *turn) {
  while (*turn != blockIdx.x + 1) {}
  if (blockIdx.x == gridDim.x - 1) *turn = 0;
  else *turn = blockIdx.x + 2;
}
__global__ void allWarpsPoll(volatile int *go) {
  while (go[blockIdx.x] == 0) {}
  if (threadIdx.x == 0) go[blockIdx.x] = 0; // fault: counter-reset
}
__global__ void allWarpsHavePolled(volatile int *start) {
  while (start[blockIdx.x] == 0) {}
  __syncthreads();
  if (threadIdx.x == 0) start[blockIdx.x] = 0;
}
)"}});
}

TEST_F(CounterReset, FindsAResetThatLosesAdditions) {
  expectMarkedFaults({{"a.cu", R"(__global__ void atStart(int *hits) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *hits = 0; // fault: counter-reset
  __syncthreads();
  atomicAdd(hits, 1);
}
__global__ void ownSlot(int *slots) {
  if (threadIdx.x == 0) slots[blockIdx.x] = 0;
  __syncthreads();
  atomicAdd(&slots[blockIdx.x], 1);
}
__global__ void byPhase(int *sum, int phase) {
  if (phase == 0 && blockIdx.x == 0) *sum = 0;
  if (phase == 1) atomicAdd(sum, 1);
}
__global__ void byLastBlock(unsigned *ticket) {
  if (threadIdx.x == 0 && atomicAdd(ticket, 1) == gridDim.x - 1) *ticket = 0;
}
)"}});
}

TEST_F(CounterReset, FindsAResetAfterItsBarrierHasOpened) {
  auto barrier = [](const std::string &lastArrival) {
    return R"(__global__ void k(int *count, volatile int *round, int rounds) {
  for (int next = 1; next <= rounds; ++next) {
    if (atomicAdd(count, 1) == gridDim.x - 1) {
      )" + lastArrival +
           R"(
    } else {
      while (*round != next) {}
    }
    __threadfence();
  }
}
)";
  };
  expectMarkedFaults(
      {{"a.cu", barrier("*round = next; atomicExch(count, 0); // fault: counter-reset")}});
  expectMarkedFaults({{"a.cu", barrier("atomicExch(count, 0); __threadfence(); *round = next;")}});
}

class FloatMinMax : public Ordering {
protected:
  std::string repaired(const std::string &body) const {
    write("a.cu", "__device__ float raise(float *top, float x) {\n" + body +
                      "\n}\n__global__ void k(float *tops, float x) { raise(tops, x); }\n");
    fencelint({"migrate", "--repair"});
    EXPECT_THAT(warnings(), testing::IsEmpty()) << body;
    expectToCompile({"a.cu"});
    return read("a.cu");
  }
};

TEST_F(FloatMinMax, FindsValuesThatMayBeNegative) {
  expectMarkedFaults({{"a.cu", R"(__global__ void k(int *top, const float *in, float scale) {
  float x = in[threadIdx.x];
  atomicMax(top, __float_as_int(x)); // fault: float-minmax
  float gap = fabsf(in[1]) - 1;
  atomicMin(top + 1, *(int *)&gap); // fault: float-minmax
  float most = -INFINITY;
  for (int i = 0; i < 9; ++i) most = fmaxf(most, fabsf(in[i]));
  atomicMax(top + 2, __float_as_int(most * scale));
  atomicMin(top + 3, __float_as_int(in[2] * in[2] + in[3] * in[3]));
  if (x > 0) atomicMax(top + 4, __float_as_int(x));
  atomicMax(top + 5, __float_as_int(x < 0 ? -x : x));
  atomicMax(top + 7, __float_as_int(x > scale ? x - scale : scale - x));
  int bits = __float_as_int(x);
  atomicMax(top + 6, bits >= 0 ? bits : bits ^ 0x7fffffff);
}
)"}});
}

TEST_F(FloatMinMax, FindsAZeroInTheWrongBranch) {
  expectMarkedFaults({{"a.cu", R"(__global__ void k(float *top, float x) {
  if (x >= 0) atomicMax((int *)top, __float_as_int(x)); // fault: float-minmax
  else atomicMin((unsigned *)top, __float_as_uint(x));
  if (x > 0) atomicMax((int *)top + 1, __float_as_int(x));
  else atomicMin((unsigned *)top + 1, __float_as_uint(x)); // fault: float-minmax
  if (__float_as_int(x) >= 0) atomicMax((int *)top + 2, __float_as_int(x));
  else atomicMin((unsigned *)top + 2, __float_as_uint(x));
  if (signbit(x)) atomicMin((unsigned *)top + 3, __float_as_uint(x));
  else atomicMax((int *)top + 3, __float_as_int(x));
}
)"}});
}

TEST_F(FloatMinMax, IsRepairedToOneCallOnTheFloat) {
  const std::string call =
      "scoped::atomic_ref(*top, scoped::device).fetch_max(x, scoped::relaxed);\n}";
  const std::string up = "__int_as_float(atomicMax((int *)top, __float_as_int(x)))";
  const std::string down = "__uint_as_float(atomicMin((unsigned *)top, __float_as_uint(x)))";
  for (const std::string &body :
       {"return x >= 0 ? " + up + " : " + down + ";",
        "if (x > 0) { return " + up + "; } else { return " + down + "; }"})
    EXPECT_THAT(repaired(body), HasSubstr("{\nreturn " + call));
}

TEST_F(FloatMinMax, LeavesWhatMayCountOnANaN) {
  for (std::string body : {"atomicMax((int *)top, __float_as_int(x));",
                           "if (x < 0) atomicMin((unsigned *)top, __float_as_uint(x));\n"
                           "else atomicMax((int *)top, __float_as_int(x));"}) {
    std::string source = "__global__ void k(float *top, float x) {\n" + body + "\n}\n";
    write("a.cu", source);
    EXPECT_THAT(warnings(), testing::SizeIs(1));
    fencelint({"migrate", "--repair", orderingOnly});
    EXPECT_EQ(read("a.cu"), source);
  }
}

} // namespace
} // namespace fencelint::test
