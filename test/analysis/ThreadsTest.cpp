#include "test/analysis/Kernel.h"

#include <gtest/gtest.h>

namespace fencelint::test {
namespace {

class Threads : public testing::Test, protected Kernel {
protected:
  /// Between an access by all threads and a signal under a condition.
  std::optional<ThreadScope> barrierBefore(Int condition) {
    EventId payload = store(array, thread() + thread(1));
    EventId signal = store(array, number(0), 4, condition);
    return analyse().threads.barrierBetween(graph.events[payload], graph.events[signal]);
  }

  TermId array = variable(Symbol::Kind::Global);
};

TEST_F(Threads, ABlocksLeaderNeedsTheBlocksBarrier) {
  launch({1, 1, 1}, {128, 1, 1});
  EXPECT_EQ(barrierBefore(thread().is(0)), ThreadScope::Block);
}

TEST_F(Threads, ALeaderInEachWarpNeedsOnlyTheWarps) {
  launch({1, 1, 1}, {128, 1, 1});
  EXPECT_EQ(barrierBefore((thread() % 32).is(0)), ThreadScope::Warp);
}

TEST_F(Threads, ARowOf32IsAWarp) {
  launch({1, 1, 1}, {32, 8, 1});
  EXPECT_EQ(barrierBefore(thread().is(0)), ThreadScope::Warp);
}

TEST_F(Threads, ABoundThatAllPassPicksNoLeaders) {
  launch({1, 1, 1}, {64, 1, 1});
  EXPECT_EQ(barrierBefore(thread().isBelow(64)), std::nullopt);
}

TEST_F(Threads, ANamedBarrierJoinsOnlyThoseWhoNameIt) {
  launch({1, 1, 1}, {128, 1, 1});
  EventId all = store(array, thread());
  EventId firstHalf = store(array, thread(), 4, thread().isBelow(64));
  EventId barrier = add({.kind = Event::Kind::Barrier,
                         .scope = ThreadScope::Block,
                         .barrier = (thread() / 64 + 1).id,
                         .participants = number(64).id});
  EventId signal = store(array, number(0), 4, thread().is(0));
  auto joins = [&](EventId payload) {
    return analyse().barriers.joinedAt(barrier, {payload, signal, analysis::Direction::Forward,
                                                 ThreadScope::Block}) == analysis::Joined::Yes;
  };
  EXPECT_TRUE(joins(firstHalf));
  EXPECT_FALSE(joins(all));
}

} // namespace
} // namespace fencelint::test
