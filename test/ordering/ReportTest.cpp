#include "test/ordering/Warnings.h"

namespace fencelint::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

class Report : public Ordering {};

const std::string mailbox = R"(template <class T> __device__ void post(T *box, int *flag, T value) {
  *box = value;
  atomicExch(flag, 1);
}
template <class T> __global__ void relay(T *box, int *flag, T *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) return post(box, flag, T(1));
  while (atomicAdd(flag, 0) == 0) {}
  __threadfence();
  *out = *box;
}
)";

TEST_F(Report, OneWarningExplainsAFaultOfManyInstantiationsAndUnits) {
  write("mailbox.cuh", mailbox);
  write("a.cu", R"(#include "mailbox.cuh"
template __global__ void relay(int *, int *, int *);
template __global__ void relay(float *, int *, float *);
)");
  write("b.cu", R"(#include "mailbox.cuh"
template __global__ void relay(double *, int *, double *);
)");
  std::vector<Warning> found = warnings();
  ASSERT_THAT(found, ElementsAre(Field(&Warning::line, 3)));
  EXPECT_EQ(found[0].check, "missing-release");
  EXPECT_THAT(found[0].notes, ElementsAre("mailbox.cuh:10: another reads it here",
                                          "mailbox.cuh:2: one thread writes the data here",
                                          HasSubstr("mailbox.cuh:3: release at device scope"),
                                          testing::MatchesRegex(
                                              "mailbox.cuh:3: thread 0 of block 0 and thread 0 of "
                                              "block [1-9][0-9]* can share bytes 0 to 3 of 'box'"),
                                          "mailbox.cuh:8: the word is read here"));

  EXPECT_THAT(fencelint({"migrate", "-j1"}).out, HasSubstr("left 1 ordering fault; see --repair"));
  EXPECT_THAT(read("mailbox.cuh"), HasSubstr(".exchange(1, scoped::relaxed);"));
  EXPECT_THAT(fencelint({"migrate", "-j1", "--repair"}).out, HasSubstr("repaired 1 ordering"));
  EXPECT_THAT(read("mailbox.cuh"), HasSubstr(".exchange(1, scoped::release);"));
}

TEST_F(Report, NolintAndChecksSilenceAFaultAndItsRepair) {
  const std::string text = R"(__global__ void k(int *lock, int *sum) {
  while (atomicCAS(lock, 0, 1) != 0) {} // NOLINT(fencelint-missing-acquire)
  *sum += 1;
  atomicExch(lock, 0); // fault: missing-release
}
)";
  expectMarkedFaults({{"a.cu", text}});
  EXPECT_EQ(fencelint({"migrate", "--repair", orderingOnly + ",-*-missing-release"}).status, 0);
  EXPECT_EQ(read("a.cu"), text);
}

TEST_F(Report, TwoFencesThatGoFromOneLineDoNotCollide) {
  write("a.cu", R"(__global__ void k(int *word, int *out) {
  if (threadIdx.x != 0) return;
  int seen = 0;
  if (blockIdx.x == 0) {
    seen = atomicCAS(word, 0, 0);
    __threadfence();
    atomicExch(word, 2);
    __threadfence(); __threadfence();
    seen += atomicCAS(word, 1, 2);
  }
  out[blockIdx.x] = seen;
}
void run(int *word, int *out) { k<<<2, 64>>>(word, out); }
)");
  ProcessResult result = fencelint({"migrate", "--tighten"});
  EXPECT_LE(result.status, 1) << result.err;
  EXPECT_EQ(llvm::StringRef(read("a.cu")).count("fence("), 2U);
}

} // namespace
} // namespace fencelint::test
