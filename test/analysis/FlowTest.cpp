#include "test/analysis/Kernel.h"

#include <gtest/gtest.h>

namespace fencelint::test {
namespace {

class Flow : public testing::Test, protected Kernel {
protected:
  bool leadsPastFences(EventId from, EventId to) {
    return analyse().flow.leads(
        from, to, [&](EventId id) { return graph.events[id].kind == Event::Kind::Fence; });
  }
};

TEST_F(Flow, AFenceOnOneBranchLeavesTheOtherOpen) {
  EventId start = add({});
  EventId fence = add({.kind = Event::Kind::Fence});
  EventId fenced = add({});
  EventId other = add({.predecessors = {start}});
  EventId end = add({.predecessors = {fenced, other}});
  EXPECT_FALSE(leadsPastFences(start, fenced));
  EXPECT_TRUE(leadsPastFences(start, end));
  EXPECT_FALSE(leadsPastFences(fence, other));
  auto cost = [](const Event &event) { return event.kind == Event::Kind::Fence ? 5 : 1; };
  EXPECT_EQ(analyse().flow.cheapestPath(start, end, cost), (std::vector{start, other, end}));
}

TEST_F(Flow, ALoopLeadsBack) {
  EventId before = add({});
  EventId head = add({.loop = 0, .predecessors = {before, before + 2}});
  EventId body = add({.loop = 0});
  graph.loops.push_back({{head, body + 1}});
  EXPECT_TRUE(leadsPastFences(body, head));
  EXPECT_FALSE(leadsPastFences(body, before));
}

TEST_F(Flow, ASearchHasNoHorizon) {
  EventId last = 0;
  for (int count = 0; count < 100'000; ++count)
    last = add({});
  EXPECT_TRUE(leadsPastFences(0, last));
  EXPECT_FALSE(analyse().budget.isSpent());
}

TEST(Budget, EachEntryPointHasItsOwn) {
  analysis::Budget budget(std::vector<Entry>(2));
  budget.workOn(0);
  EXPECT_FALSE(budget.allowsDepth(limits::termDepth + 1));
  budget.workOn(1);
  EXPECT_TRUE(budget.spend());
  budget.workOn(0);
  EXPECT_TRUE(budget.isSpent());
}

} // namespace
} // namespace fencelint::test
