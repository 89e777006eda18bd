// Runs each program as `fencelint migrate --tighten` left it.

#include "Program.h"

#include <iostream>

namespace fencelint::integration {
namespace {

constexpr unsigned stressRuns = 500;

/// `version` is "tightened" for the tool's output, or "overtightened" for the spoiled copy of it.
unsigned wrongResults(const Program &program, const std::string &version, unsigned runs) {
  const Kernels kernels(version + "/" + program.source);
  unsigned wrong = 0;
  for (unsigned run = 0; run < runs; ++run)
    wrong += program.run(kernels) != program.reference;
  return wrong;
}

class TightenedApplication : public GpuTest, public testing::WithParamInterface<Program> {};

// Few enough runs for the sanitizers.
TEST_P(TightenedApplication, KeepsItsResult) {
  EXPECT_EQ(wrongResults(GetParam(), "tightened", 3), 0U);
}

TEST_P(TightenedApplication, KeepsItsResultUnderStress) {
  EXPECT_EQ(wrongResults(GetParam(), "tightened", stressRuns), 0U);
}

INSTANTIATE_TEST_SUITE_P(Tightened, TightenedApplication, testing::ValuesIn(applications()),
                         [](const auto &test) { return test.param.name; });

using Tightened = GpuTest;

TEST_F(Tightened, EveryOverloadKeepsItsResult) {
  for (const Program &program : overloads())
    EXPECT_EQ(wrongResults(program, "tightened", 1), 0U) << program.name;
}

using Overtightened = GpuTest;

// The control: the stress can tell when tightening has taken away too much.
TEST_F(Overtightened, GoesWrongUnderStress) {
  unsigned total = 0;
  for (const Program &program : applications()) {
    if (program.source != "synchronization")
      continue;
    const unsigned wrong = wrongResults(program, "overtightened", stressRuns);
    std::cout << "overtightened " << program.name << ": wrong in " << wrong << " of " << stressRuns
              << " runs\n";
    total += wrong;
  }
  EXPECT_GT(total, 0U);
}

} // namespace
} // namespace fencelint::integration
