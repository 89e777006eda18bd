// The oracle's verdicts on programs for which the PTX ISA gives the answer.

#include "test/random/oracle/Explorer.h"

#include <gtest/gtest.h>

namespace fencelint::test {
namespace {

using oracle::Behaviour;

/// Each thread is a block of its own, unless `inOneBlock`. It may use the words `x`, `y` and `d`,
/// and what it leaves in `%r` is stored in its element of `seen`.
Behaviour explore(const std::vector<std::string> &threads, bool inOneBlock = false) {
  std::string ptx = ".global .u32 seen[4]; .global .u32 x; .global .u32 y; .global .u32 d;\n";
  for (auto [index, code] : llvm::enumerate(threads))
    ptx += ".entry t" + std::to_string(index) + "() {\n" + code + "\nst.u32 [seen+" +
           std::to_string(4 * index) + "], %r; ret; }\n";
  oracle::Module module = oracle::readModule(ptx);
  std::vector<oracle::Placement> placements;
  for (const oracle::Kernel &kernel : llvm::make_second_range(module))
    placements.push_back({.kernel = &kernel, .block = inOneBlock ? 0 : std::ssize(placements)});
  return llvm::cantFail(oracle::explore(placements));
}

bool canSee(const Behaviour &behaviour, const std::vector<int64_t> &values) {
  return llvm::any_of(behaviour.outcomes, [&](oracle::Outcome outcome) {
    return llvm::all_of(llvm::enumerate(values), [&](auto entry) {
      return outcome[oracle::globalBase + 4 * entry.index()] == entry.value();
    });
  });
}

std::string set(const std::string &word) { return "st.relaxed.gpu.u32 [" + word + "], 1;"; }
std::string get(const std::string &word) { return "ld.relaxed.gpu.u32 %r, [" + word + "];"; }
std::string waitFor(const std::string &word) {
  return "\nagain:\n" + get(word) + "setp.eq.u32 %p, %r, 0; @%p bra again;";
}

const std::string seqCst = "fence.sc.gpu;";
const std::string acqRel = "fence.acq_rel.gpu;";
const std::string writeData = "st.u32 [d], 1;";
const std::string readData = "ld.u32 %r, [d];";

TEST(Oracle, OnlySeqCstForbidsStoreBuffering) {
  auto bothMiss = [](const std::string &one, const std::string &other) {
    return canSee(explore({set("x") + one + get("y"), set("y") + other + get("x")}), {0, 0});
  };
  EXPECT_FALSE(bothMiss(seqCst, seqCst));
  EXPECT_TRUE(bothMiss(seqCst, acqRel));
  EXPECT_TRUE(bothMiss(seqCst, "fence.sc.cta;"));
}

TEST(Oracle, OnlySeqCstMakesObserversAgree) {
  auto disagree = [](const std::string &fence) {
    std::string test = "ld.relaxed.gpu.u32 %first, [";
    return canSee(
        explore({set("x"), set("y"), test + "x];" + fence + get("y") + "sub.u32 %r, %first, %r;",
                 test + "y];" + fence + get("x") + "sub.u32 %r, %first, %r;"}),
        {0, 0, 1, 1});
  };
  EXPECT_FALSE(disagree(seqCst));
  EXPECT_TRUE(disagree(acqRel));
}

TEST(Oracle, AHandOffNeedsAReleaseAndAnAcquireInScope) {
  auto races = [](const std::string &release, const std::string &acquire, bool inOneBlock = false) {
    return explore({writeData + release + set("x"), waitFor("x") + acquire + readData}, inOneBlock)
        .hasRace;
  };
  EXPECT_FALSE(races("fence.release.gpu;", "fence.acquire.gpu;"));
  EXPECT_TRUE(races("fence.acquire.gpu;", seqCst));
  EXPECT_TRUE(races(seqCst, "fence.release.gpu;"));
  EXPECT_TRUE(races("membar.cta;", seqCst));
  EXPECT_FALSE(races("membar.cta;", seqCst, /*inOneBlock=*/true));
}

TEST(Oracle, AnUpdateContinuesAReleaseSequenceAndAStoreEndsIt) {
  auto races = [](const std::string &relay, const std::string &fence) {
    return explore(
               {writeData + fence + set("x"), waitFor("x") + relay,
                get("x") + "setp.ne.u32 %p, %r, 2; @%p bra end;" + fence + readData + "\nend:\n"})
        .hasRace;
  };
  EXPECT_FALSE(races("atom.exch.b32 %r, [x], 2;", acqRel));
  EXPECT_TRUE(races("st.relaxed.gpu.u32 [x], 2;", acqRel));
  EXPECT_FALSE(races("st.relaxed.gpu.u32 [x], 2;", seqCst));
}

TEST(Oracle, UpdatesAreAtomicAndRaceOutsideTheirScope) {
  Behaviour counted = explore({"atom.add.u32 %r, [x], 1;", "atom.add.u32 %r, [x], 1;"});
  EXPECT_EQ(counted.outcomes.size(), 2U);
  EXPECT_FALSE(counted.hasRace || canSee(counted, {0, 0}));
  EXPECT_TRUE(explore({"atom.cta.add.u32 %r, [x], 1;", "atom.add.u32 %r, [x], 1;"}).hasRace);
}

TEST(Oracle, ABarrierOrdersThoseWhoArriveAndCanHang) {
  auto inBlock = [](const std::string &one, const std::string &other) {
    return explore({one, other}, true);
  };
  const std::string barrier = "bar.sync 0;";
  EXPECT_FALSE(inBlock(writeData + barrier, barrier + readData).hasRace);
  EXPECT_TRUE(inBlock(writeData, barrier + readData).hasRace);
  EXPECT_FALSE(inBlock(set("x") + barrier, waitFor("x") + barrier).mayHang);
  EXPECT_TRUE(inBlock(barrier + set("x"), waitFor("x") + barrier).mayHang);
}

} // namespace
} // namespace fencelint::test
