#include "test/support/Workspace.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string globals = "__device__ int data, flag;\n";
const std::string reader = R"(__global__ void get(int *out) {
  while (!atomicOr(&flag, 0)) {}
  __threadfence();
  *out = data;
}
)";
const std::string unreleased = globals + reader + R"(__global__ void put() {
  data = 1;
  atomicExch(&flag, 1);
}
)";

class Proofs : public Workspace {
protected:
  std::string output(const std::string &source, std::vector<std::string> arguments) const {
    write("a.cu", source);
    arguments.insert(arguments.end(), {"--cuda-path=none", "--checks=-fencelint-legacy-*", "a.cu"});
    return fencelint(arguments).out;
  }
};

TEST_F(Proofs, ExplainShowsTheStaleRead) {
  EXPECT_THAT(output(unreleased, {"check", "--explain"}), testing::EndsWith(R"(
  one thread                    | another thread
  a.cu:8: data = 1;             |
    writes the new value        |
  a.cu:9: atomicExch(&flag, 1); |
    signals                     |
                                | a.cu:3: while (!atomicOr(&flag, 0)) {}
                                |   sees the signal
                                | a.cu:4: __threadfence();
                                |   fences for its GPU
                                | a.cu:5: *out = data;
                                |   reads the old value
the accesses are taken to meet: two functions have the same buffer
)"));
}

TEST_F(Proofs, TheTraceIsPrintedOnlyOnRequest) {
  EXPECT_THAT(output(unreleased, {"check"}), Not(HasSubstr("old value")));
  EXPECT_THAT(output(unreleased, {"check", "--format=json"}), Not(HasSubstr("\"trace\"")));
  EXPECT_THAT(output(unreleased, {"check", "--format=json", "--explain"}),
              HasSubstr("\"trace\": \"  one thread"));
  EXPECT_THAT(output(unreleased, {"check", "--color=always", "--explain"}), HasSubstr("old value"));
  EXPECT_THAT(output(unreleased, {"migrate", "--diff"}), Not(HasSubstr("old value")));
}

TEST_F(Proofs, ExplainShowsALostUpdateAndSpellsOutControlCharacters) {
  std::string out = output("__device__ int sum;\r\n__global__ void add() {\r\n"
                           "\tatomicAdd_block(&sum, 1); // \x1b[2J\r\n}\r\n"
                           "void start() { add<<<8, 32>>>(); }\r\n",
                           {"check", "--explain"});
  EXPECT_THAT(out, HasSubstr("a.cu:3: atomicAdd_block(&sum, 1); // \\x1b[2J |\n"));
  EXPECT_THAT(out, HasSubstr("one is lost"));
  EXPECT_THAT(out, HasSubstr("the accesses meet in thread (0, 0, 0) of block ("));
}

TEST_F(Proofs, AFenceAcrossABarrierIsAnsweredWithSeqCst) {
  EXPECT_THAT(output(R"(__device__ int data[64], flag;
__global__ void put() {
  data[threadIdx.x] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) atomicExch(&flag, 1);
}
__global__ void get(int *out) {
  while (!atomicOr(&flag, 0)) {}
  *out = data[5];
}
)",
                     {"migrate", "--repair", "--diff"}),
              HasSubstr("+  scoped::atomic_thread_fence(scoped::seq_cst, scoped::device);"));
}

TEST_F(Proofs, RepairsOfBothSidesSufficeTogether) {
  std::string out = output(R"(__device__ int data[64], flag;
__global__ void put() {
  data[threadIdx.x] = 1;
  __threadfence();
  if (threadIdx.x == 0) atomicExch(&flag, 1);
}
__global__ void get(int *out) {
  while (!atomicOr(&flag, 0)) {}
  *out = data[5];
}
)",
                           {"migrate", "--repair", "--diff"});
  // The new barrier parts the writer's old fence from its signal, which takes seq_cst of the
  // reader.
  EXPECT_THAT(out, testing::AllOf(HasSubstr("+  __syncthreads();"), HasSubstr("scoped::release"),
                                  HasSubstr("fence(scoped::seq_cst")));
}

TEST_F(Proofs, ARepairTooLargeToCheckIsWithheld) {
  std::string source = unreleased;
  for (int pair = 0; pair < 50; ++pair)
    source.insert(source.find("  *out"), "  __threadfence_block();\n  __threadfence();\n");
  std::string out = output(source, {"migrate", "--repair", "--diff"});
  EXPECT_THAT(out, HasSubstr("note: no repair is offered: the hand-off is too large"));
  EXPECT_THAT(out, Not(HasSubstr("scoped::release")));
}

} // namespace
} // namespace fencelint::test
