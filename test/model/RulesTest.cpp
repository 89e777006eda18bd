// The rules that the published tests leave out. Each has a near miss with the other verdict.

#include "checks/ptx/Checker.h"
#include "test/model/LitmusText.h"

namespace fencelint::test {
namespace {

using enum ptx::Scope;

/// The writer signals through `flag`, and the reader has the signal in `r0`.
testing::AssertionResult readsStale(const std::string &writer, const std::string &reader,
                                    ptx::Scope span = Device) {
  return allows({"st.weak data, 1;" + writer, reader + "; ld.weak r1, data"}, span,
                R"(P1:r0 == 1 /\ P1:r1 == 0)");
}

testing::AssertionResult buffersStores(const std::string &between, ptx::Scope span = Device) {
  return allows({"st.relaxed.sys x, 1;" + between + "; ld.relaxed.sys r0, y",
                 "st.relaxed.sys y, 1;" + between + "; ld.relaxed.sys r0, x"},
                span, R"(P0:r0 == 0 /\ P1:r0 == 0)");
}

const std::string releases = "st.release.gpu flag, 1";
const std::string acquires = "ld.acquire.gpu r0, flag";

TEST(Model, AScopeOrdersTheThreadsThatItHolds) {
  for (const auto &[name, scope] : {std::pair<std::string, ptx::Scope>{"cta", Block},
                                    {"cluster", Cluster},
                                    {"gpu", Device},
                                    {"sys", System}})
    for (ptx::Scope span : {Block, Cluster, Device, System}) {
      SCOPED_TRACE(name + " across " + std::to_string(static_cast<int>(span)));
      const bool isNarrow = scope < span;
      EXPECT_EQ(isNarrow,
                !!readsStale("st.release." + name + " flag, 1", "ld.acquire.sys r0, flag", span));
      EXPECT_EQ(isNarrow,
                !!readsStale("st.release.sys flag, 1", "ld.acquire." + name + " r0, flag", span));
      EXPECT_EQ(isNarrow, !!buffersStores("fence.sc." + name, span));
    }
}

TEST(Model, AOneSidedFenceHasOnlyItsSide) {
  for (const std::string order : {"acquire", "release", "acq_rel", "sc"}) {
    const std::string fence = "fence." + order + ".gpu";
    SCOPED_TRACE(fence);
    EXPECT_EQ(order == "acquire", !!readsStale(fence + "; st.relaxed.gpu flag, 1", acquires));
    EXPECT_EQ(order == "release", !!readsStale(releases, "ld.relaxed.gpu r0, flag;" + fence));
    EXPECT_EQ(order != "sc", !!buffersStores(fence));
  }
}

TEST(Model, AFenceNeedsAStrongAccessOnItsFarSide) {
  EXPECT_TRUE(readsStale("st.relaxed.gpu flag, 1; fence.sc.gpu", acquires));
  EXPECT_TRUE(readsStale(releases, "fence.sc.gpu; ld.relaxed.gpu r0, flag"));
  EXPECT_TRUE(readsStale("fence.sc.gpu; st.weak flag, 1", acquires));
  EXPECT_TRUE(readsStale(releases, "ld.weak r0, flag; fence.sc.gpu"));
  EXPECT_TRUE(readsStale("fence.sc.gpu; st.relaxed.cta flag, 1", acquires));
  EXPECT_FALSE(readsStale("membar.gl; st.volatile flag, 1", "ld.volatile r0, flag; membar.gl"));
}

TEST(Model, APatternStaysOnItsLocation) {
  EXPECT_FALSE(readsStale("st.release.gpu flag, 2; st.relaxed.gpu flag, 1", acquires));
  EXPECT_TRUE(readsStale("st.release.gpu other, 2; st.relaxed.gpu flag, 1", acquires));
  EXPECT_FALSE(readsStale(releases, "ld.relaxed.gpu r0, flag; ld.acquire.gpu r2, flag"));
  EXPECT_TRUE(readsStale(releases, "ld.relaxed.gpu r0, flag; ld.acquire.gpu r2, other"));
}

TEST(Model, RedAcquiresNothing) {
  auto isStaleAfter = [](const std::string &update) {
    return allows({"st.weak data, 1;" + releases, update + "; ld.weak r1, data"}, Device,
                  R"(flag == 3 /\ P1:r1 == 0)");
  };
  EXPECT_TRUE(isStaleAfter("red.acq_rel.gpu.add flag, 2"));
  EXPECT_TRUE(isStaleAfter("red.add flag, 2; fence.sc.gpu"));
  EXPECT_FALSE(isStaleAfter("atom.acq_rel.gpu.add r0, flag, 2"));
  EXPECT_FALSE(isStaleAfter("atom.add r0, flag, 2; fence.sc.gpu"));
}

TEST(Model, RedReleasesAndPassesAReleaseOn) {
  EXPECT_FALSE(readsStale("red.release.gpu.add flag, 1", acquires));
  auto isStaleThrough = [](const std::string &middle) {
    return allows({"st.weak data, 1;" + releases, middle, acquires + "; ld.weak r1, data"}, Device,
                  R"(P2:r0 == 3 /\ P2:r1 == 0)");
  };
  EXPECT_FALSE(isStaleThrough("red.gpu.add flag, 2"));
  EXPECT_TRUE(isStaleThrough("red.cta.add flag, 2"));
}

TEST(Model, AFailedCompareAndSwapAcquiresAndWritesNothing) {
  EXPECT_FALSE(readsStale(releases, "atom.acquire.gpu.cas r0, flag, 5, 6"));
  EXPECT_FALSE(allows({"st.weak x, 1", "atom.cas r0, x, 5, 6"}, Device, "x == 0"));
  EXPECT_TRUE(allows({"st.weak x, 1", "atom.cas r0, x, 0, 0"}, Device, "x == 0"));
}

TEST(Model, UpdatesOutOfScopeCanBeLost) {
  const Threads threads(2, "atom.cluster.add r0, x, 1");
  EXPECT_FALSE(allows(threads, Cluster, "x == 1"));
  EXPECT_TRUE(allows(threads, Device, "x == 1"));
}

TEST(Model, OnlyDependenciesStopLoadBuffering) {
  auto buffersLoads = [](const std::string &before, const std::string &value) {
    return allows({"ld.relaxed.gpu r0, x;" + before + "; st.relaxed.gpu y," + value + "; END:",
                   "ld.relaxed.gpu r0, y; st.relaxed.gpu x, r0"},
                  Device, "P0:r0 == 1");
  };
  EXPECT_TRUE(buffersLoads("", "1"));
  EXPECT_FALSE(buffersLoads("add r1, r0, 0", "r1"));
  EXPECT_FALSE(buffersLoads("bne r0, 1, END", "1"));
}

TEST(Model, ABarrierOrdersItsBlockRoundByRound) {
  EXPECT_FALSE(readsStale("bar.cta.arrive 0", "ld r0, 1; bar.cta.sync 0", Block));
  EXPECT_TRUE(readsStale("bar.cta.sync 0", "ld r0, 1; bar.cta.arrive 0", Block));
  EXPECT_TRUE(readsStale("bar.cta.sync 0", "ld r0, 1; bar.cta.sync 0", Cluster));
  const Threads rounds = {"bar.cta.sync 0; st.weak x, 1; bar.cta.sync 0",
                          "bar.cta.sync 0; ld.weak r0, x; bar.cta.sync 0; ld.weak r1, x"};
  EXPECT_TRUE(allows(rounds, Block, "P1:r0 == 0"));
  EXPECT_TRUE(allows(rounds, Block, "P1:r0 == 1"));
  EXPECT_FALSE(allows(rounds, Block, "P1:r1 == 0"));
}

TEST(Model, ALockOfThreeThreadsLosesNoUpdate) {
  auto loses = [](const std::string &unlock) {
    return allows(Threads(3, "L: atom.acquire.gpu.cas r0, lock, 0, 1; bne r0, 0, L;"
                             "ld.weak r1, x; add r1, r1, 1; st.weak x, r1;" +
                                 unlock),
                  Device, "x != 3");
  };
  EXPECT_FALSE(loses("st.release.gpu lock, 0"));
  EXPECT_TRUE(loses("st.relaxed.gpu lock, 0"));
}

ptx::Program programOf(const Threads &threads) {
  return llvm::cantFail(ptx::readLitmus(litmusText(threads, Device, "0 == 0"))).program;
}

TEST(Model, ALoopIsRetriedAsOftenAsTheBoundSays) {
  const ptx::Program program =
      programOf({"L: add r0, r0, 1; ld.relaxed.gpu r1, x; beq r1, 0, L", "st.relaxed.gpu x, 1"});
  for (unsigned retries : {0, 1, 3}) {
    const auto outcomes = llvm::cantFail(ptx::allowedOutcomes(program, {.retries = retries}));
    ASSERT_EQ(outcomes.size(), retries + 1);
    EXPECT_EQ(outcomes.rbegin()->registers[0], (std::vector<int64_t>{retries + 1, 1}));
  }
}

TEST(Model, GivesUpRatherThanAnswerInPart) {
  const ptx::Program program = programOf(Threads(4, "atom.add r0, x, 1"));
  EXPECT_EQ(llvm::cantFail(ptx::allowedOutcomes(program)).size(), 24U);
  EXPECT_EQ(llvm::toString(ptx::allowedOutcomes(program, {.work = 50}).takeError()),
            "too large to check: there are too many executions");
}

TEST(Model, RefusesAnOperandThatTheProgramLacks) {
  ptx::Program program = programOf({"ld.weak r0, x"});
  program.threads[0].registers.clear();
  EXPECT_EQ(llvm::toString(ptx::allowedOutcomes(program).takeError()),
            "an instruction has an operand that the program lacks");
}

} // namespace
} // namespace fencelint::test
