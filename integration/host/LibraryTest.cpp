// Runs the kernels in library/, which test the library itself.

#include "../library/Litmus.h"
#include "../library/Tally.h"
#include "../library/Trials.h"
#include "Gpu.h"

#include <unistd.h>

#include <iostream>
#include <thread>

namespace fencelint::integration {
namespace {

/// A build of the kernels (see CMakeLists.txt), and an address space or a scope.
using TwoNames = std::tuple<std::string, std::string>;

std::string joinNames(const testing::TestParamInfo<TwoNames> &test) {
  return std::get<0>(test.param) + "_" + std::get<1>(test.param);
}

Backend gpuBackend(const std::string &build, const std::string &space) {
  const auto kernels = std::make_shared<Kernels>(build + "/matrix");
  const bool shared = space == "shared";
  const auto perform = [=](const std::string &row, std::vector<char> &cells,
                           std::vector<Step> &steps) {
    const Buffer deviceCells(cells);
    const Buffer deviceSteps(steps);
    kernels->run("matrix_" + row, {8, 128}, deviceCells, static_cast<unsigned>(cells.size()),
                 deviceSteps, static_cast<unsigned>(steps.size()), unsigned{shared});
    cells = deviceCells.read();
    steps = deviceSteps.read();
  };
  return {.perform = perform,
          .has16ByteAccess = builtForHopper,
          .flushesFloats = !shared,
          .contendingSteps = 1024};
}

class Matrix : public GpuTest, public testing::WithParamInterface<TwoNames> {
protected:
  static Backend backend() { return std::apply(gpuBackend, GetParam()); }
};

TEST_P(Matrix, IsRightOnEdgeValues) { expectRightOnEdgeValues(backend()); }
TEST_P(Matrix, IsRightUnderContention) { expectRightUnderContention(backend()); }
TEST_P(Matrix, DoesNotTear) { expectNoTearing(backend()); }

INSTANTIATE_TEST_SUITE_P(Library, Matrix,
                         testing::Combine(testing::Values("native", "generic", "sm70", "sm50"),
                                          testing::Values("global", "shared")),
                         joinNames);

using LoneElement = GpuTest;

// It is memcheck that sees an access past the end. Below sm_70 there is one, as documented.
TEST_F(LoneElement, Of16BitsIsNotOverrun) {
  for (const char *build : {"native", "sm70"})
    expectRightOnALone16BitCell(gpuBackend(build, "global"));
}

unsigned staleReads(const LitmusPair &pair) {
  unsigned count = 0;
  for (const unsigned side : {0, 1})
    for (unsigned round = 0; round < litmusRounds; ++round)
      count += pair.seen[side][round] != 2 * round + side;
  return count;
}

/// Counts the rounds of one side that missed a write of the other, whose next read missed theirs.
unsigned mutualMisses(const LitmusPair &pair) {
  unsigned count = 0;
  for (unsigned round = 0; round < litmusRounds; ++round) {
    // Round n writes n + 1, so the value read is also the first round that was missed.
    const unsigned missed = pair.seen[0][round];
    count += missed < litmusRounds && pair.seen[1][missed] <= round;
  }
  return count;
}

class Stress : public GpuTest, public testing::WithParamInterface<TwoNames> {
protected:
  using Count = unsigned (*)(const LitmusPair &);

  static void expectOnlyWhenRelaxed(const std::string &test, Count count,
                                    const std::vector<std::string> &ways) {
    for (const std::string &way : ways)
      EXPECT_EQ(weakOutcomes(test + "_" + way, count), 0U) << way;
    const unsigned control = weakOutcomes(test + "_relaxed", count);
    std::cout << "weak outcomes when relaxed: " << control << "\n";
    // The warps of a block share one L1 cache, so their control is not expected to show any.
    if (control == 0 && std::get<1>(GetParam()) != "block")
      GTEST_SKIP() << "this run shows nothing: the relaxed control had no weak outcome";
  }

private:
  static unsigned weakOutcomes(const std::string &kernel, Count count) {
    const auto &[build, scope] = GetParam();
    const Buffer<LitmusPair> pairs(litmusPairs);
    Kernels(build + "/litmus").run(kernel + "_" + scope, {2 * litmusPairs, 64}, pairs);
    unsigned total = 0;
    for (const LitmusPair &pair : pairs.read()) {
      EXPECT_TRUE(pair.finished[0] && pair.finished[1]) << kernel << " gave up waiting";
      total += count(pair);
    }
    return total;
  }
};

TEST_P(Stress, MessagePassing) {
  expectOnlyWhenRelaxed("MessagePassing", staleReads,
                        {"releaseAcquire", "seqCst", "releaseAcquireRmw", "acqRelRmw", "seqCstRmw",
                         "acqRelLoop", "releaseAcquireFences", "acqRelFences", "seqCstFences"});
}

TEST_P(Stress, StoreBuffering) {
  expectOnlyWhenRelaxed("StoreBuffering", mutualMisses,
                        {"seqCst", "seqCstRmw", "seqCstLoop", "seqCstFence"});
}

std::vector<std::string> scopes() {
  if (builtForHopper)
    return {"block", "cluster", "device", "system"};
  return {"block", "device", "system"};
}

INSTANTIATE_TEST_SUITE_P(Library, Stress,
                         testing::Combine(testing::Values("native", "sm70", "sm50"),
                                          testing::ValuesIn(scopes())),
                         joinNames);

class Debug : public GpuTest {
protected:
  /// A trap leaves CUDA unusable, so this is for a process of its own.
  static void dieIfTrapped(const std::string &kernel, unsigned argument) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    try {
      Kernels("debug/debug").run(kernel, {1, 1}, Buffer<unsigned>(2), argument);
    } catch (const std::runtime_error &) {
      std::exit(1);
    }
  }

  // CUDA does not survive a fork.
  Debug() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(Debug, AcceptsGlobalAndSharedObjects) {
  const Kernels kernels("debug/debug");
  const Buffer<unsigned> words(2);
  kernels.run("atOffset", {1, 1}, words, 4U);
  kernels.run("inSharedOrLocal", {1, 1}, words, 0U);
  EXPECT_EQ(words.read(), (std::vector<unsigned>{1, 1}));
}

TEST_F(Debug, TrapsOnAMisalignedObject) {
  EXPECT_DEATH(dieIfTrapped("atOffset", 2), "scoped: .*align");
}

TEST_F(Debug, TrapsOnALocalObject) {
  EXPECT_DEATH(dieIfTrapped("inSharedOrLocal", 1), "scoped: .*global or shared");
}

void expectCounted(const Tally &tally, unsigned values) {
  EXPECT_EQ(tally.underLock, values);
  EXPECT_EQ(tally.largest, static_cast<float>(values - 1));
  EXPECT_EQ(tally.count, values);
  EXPECT_EQ(tally.wrapped, values % 7);
}

TEST(HostDeviceFunction, RunsOnCpuThreads) {
  constexpr unsigned threadCount = 4, values = 60000;
  Tally tally{};
  std::vector<std::jthread> threads(threadCount);
  for (unsigned first = 0; first < threadCount; ++first)
    threads[first] = std::jthread([&tally, first] {
      for (unsigned value = first; value < values; value += threadCount)
        countOnCpu(tally, value);
    });
  threads.clear();
  expectCounted(tally, values);
}

using HostDeviceKernel = GpuTest;

TEST_F(HostDeviceKernel, RunsOnAGpu) {
  constexpr unsigned values = 100;
  const Buffer<Tally> tally(1);
  countOnGpu(static_cast<Tally *>(tally.address()), values);
  expectCounted(tally.read()[0], values);
}

} // namespace
} // namespace fencelint::integration
