#include "checks/analysis/Solver.h"
#include "checks/ir/Evaluator.h"
#include "test/analysis/Kernel.h"

#include <gtest/gtest.h>

#include <random>

namespace fencelint::test {
namespace {

using analysis::Conflict;
using analysis::Relation;
using enum Conflict::Answer;

class Conflicts : public testing::Test, protected Kernel {
protected:
  Conflict between(EventId a, EventId b, Relation relation = Relation::SameBlock) {
    return analyse().conflicts.between(a, b, relation);
  }

  TermId global = variable(Symbol::Kind::Global);
  TermId shared = variable(Symbol::Kind::Shared);
};

TEST_F(Conflicts, ANeighboursCellComesWithAWitness) {
  launch({4, 1, 1}, {64, 1, 1});
  EventId own = store(global, block() * 64 + thread());
  EventId next = store(global, block() * 64 + thread() + 1);
  EXPECT_EQ(between(own, own).answer, No);
  EXPECT_EQ(between(own, own, Relation::OtherBlock).answer, No);
  Conflict conflict = between(own, next, Relation::OtherBlock);
  ASSERT_EQ(conflict.answer, Yes);
  EXPECT_EQ(conflict.witness[0].thread[0], 0);
  EXPECT_EQ(conflict.witness[1].thread[0], 63);
  EXPECT_EQ(conflict.witness[0].block[0], conflict.witness[1].block[0] + 1);
}

TEST_F(Conflicts, AccessesMeetByTheirBytes) {
  launch({1, 1, 1}, {64, 1, 1});
  EventId word = store(global, thread());
  EventId ownByte = store(global, thread() * 4 + 3, 1);
  EventId othersByte = store(global, thread() * 4 + 4, 1);
  EXPECT_EQ(between(word, ownByte).answer, No);
  EXPECT_EQ(between(word, othersByte).answer, Yes);
}

TEST_F(Conflicts, ThreadZeroIsOneThreadOfEachRow) {
  launch({1, 1, 1}, {32, 8, 1});
  EventId leader = store(global, number(0), 4, thread().is(0));
  EXPECT_EQ(between(leader, leader).answer, Yes);
  EXPECT_EQ(between(leader, leader, Relation::SameWarp).answer, No);
  EXPECT_EQ(between(leader, leader, Relation::OtherWarp).answer, Yes);
}

TEST_F(Conflicts, AnIndexThatMentionsTheBlockNeedNotBeItsOwn) {
  launch({8, 1, 1}, {1, 1, 1});
  EventId half = store(global, block() / 2);
  EventId tile = store(shared, number(0));
  EXPECT_EQ(between(half, half, Relation::OtherBlock).answer, Yes);
  EXPECT_EQ(between(tile, tile, Relation::OtherBlock).answer, No);
}

TEST_F(Conflicts, APaddedTransposeMeetsOnlyItsMirror) {
  launch({1, 1, 1}, {32, 32, 1});
  EventId row = store(shared, thread(1) * 33 + thread());
  EventId column = store(shared, thread() * 33 + thread(1));
  EXPECT_EQ(between(row, row).answer, No);
  EXPECT_EQ(between(row, column).answer, Yes);
  EXPECT_EQ(between(row, column, Relation::SameWarp).answer, No);
}

TEST_F(Conflicts, ASwizzleTakesTheSolver) {
  launch({1, 1, 1}, {32, 32, 1});
  EventId swizzled = store(shared, thread(1) * 32 + (thread() ^ thread(1)));
  Conflict conflict = between(swizzled, swizzled);
  EXPECT_EQ(conflict.answer, No);
  EXPECT_EQ(conflict.rule, "proved by the solver");
}

TEST_F(Conflicts, QuotientAndRemainderNameAThreadIfTheRowsAreLongEnough) {
  launch({1, 1, 1}, {256, 1, 1});
  EventId padded = store(shared, thread() / 12 * 13 + thread() % 12);
  EventId cramped = store(shared, thread() / 12 * 11 + thread() % 12);
  EXPECT_EQ(between(padded, padded).answer, No);
  EXPECT_EQ(between(cramped, cramped).answer, Yes);
}

TEST_F(Conflicts, AStrideThatIsNotKnownProvesNothing) {
  launch({4, 1, 1}, {64, 1, 1});
  EventId slice = store(global, block() * parameter("pitch") + thread());
  Conflict conflict = between(slice, slice, Relation::OtherBlock);
  EXPECT_EQ(conflict.answer, Unknown);
  EXPECT_EQ(conflict.doubt, Conflict::Doubt::Presumed);
}

TEST_F(Conflicts, ASpentBudgetGivesUnknown) {
  launch({1, 1, 1}, {32, 32, 1});
  EventId swizzled = store(shared, thread(1) * 32 + (thread() ^ thread(1)));
  analyse().budget.spend(limits::searchSteps);
  Conflict conflict = between(swizzled, swizzled);
  EXPECT_EQ(conflict.answer, Unknown);
  EXPECT_EQ(conflict.doubt, Conflict::Doubt::Limit);
}

TEST(Solver, RunningOutOfWorkGivesUnknown) {
  Terms terms;
  TermId most = terms.constant(1 << 16);
  TermId product =
      terms.apply(Op::Multiply, terms.make(Op::Free, 0, most), terms.make(Op::Free, 6, most));
  analysis::Formula factorises{terms.apply(Op::Equal, product, terms.constant(int64_t{251} * 257)),
                               product, product, terms.constant(1), false};
  unsigned work = 1;
  EXPECT_EQ(analysis::solve(factorises, terms, work).doubt, Conflict::Doubt::Limit);
  EXPECT_EQ(work, 0U);
  work = limits::solverWork;
  Conflict found = analysis::solve(factorises, terms, work);
  EXPECT_LT(work, limits::solverWork);
  EXPECT_EQ(found.witness[0].thread[0] * found.witness[1].thread[0], 251 * 257);
}

/// Random indices in a launch so small that every pair of threads can be tried.
class RandomPair : private Kernel {
public:
  explicit RandomPair(unsigned seed) : random(seed) {
    launch({blocks, 1, 1}, {columns, rows, 1});
    TermId array = variable(Symbol::Kind::Global);
    Int first = sum();
    for (Int index : {first, below(3) == 0 ? sum() : first + below(2) * below(9)}) {
      Int condition = below(3) == 0 ? coordinate().isBelow(1 + below(3)) : number(0).is(0);
      unsigned size = below(4) == 0 ? 8 : 4;
      sides.push_back({index, condition, size, store(array, index, size, condition)});
    }
  }

  Conflict ask(Relation relation) {
    return analyse().conflicts.between(sides[0].event, sides[1].event, relation);
  }

  bool meet(const analysis::ThreadPosition &a, const analysis::ThreadPosition &b,
            Relation relation) {
    std::optional<int64_t> first = offsetOf(sides[0], a);
    std::optional<int64_t> second = offsetOf(sides[1], b);
    bool areRelated = relation == Relation::OtherBlock ? a.block != b.block
                                                       : a.block == b.block && a.thread != b.thread;
    return areRelated && first && second && *first < *second + sides[1].size &&
           *second < *first + sides[0].size;
  }

  bool anyMeet(Relation relation) {
    auto position = [](int64_t rank) {
      return analysis::ThreadPosition{{rank % columns, rank / columns % rows, 0},
                                      {rank / (columns * rows), 0, 0}};
    };
    constexpr int64_t threads = blocks * rows * columns;
    for (int64_t pair = 0; pair < threads * threads; ++pair)
      if (meet(position(pair / threads), position(pair % threads), relation))
        return true;
    return false;
  }

private:
  static constexpr int64_t blocks = 3, rows = 2, columns = 4;

  struct Side {
    Int index;
    Int condition;
    unsigned size;
    EventId event;
  };

  int64_t below(int64_t end) { return static_cast<int64_t>(random() % end); }
  Int coordinate() { return below(3) == 0 ? block() : thread(below(2)); }

  Int disguised(Int value) {
    switch (below(8)) {
    case 0:
      return value / (2 + below(2));
    case 1:
      return value % (2 + below(3));
    case 2:
      return value ^ coordinate();
    default:
      return value;
    }
  }

  Int sum() {
    constexpr int64_t factors[] = {1, 1, 2, 3, 4, 4, 8, 8, 9, 16, 32, -1, -4};
    Int total = number(below(3));
    for (Int part : {thread(), thread(1), block()})
      total = total + disguised(part) * factors[below(std::ssize(factors))];
    return total;
  }

  std::optional<int64_t> offsetOf(const Side &side, const analysis::ThreadPosition &at) {
    Evaluator evaluator(graph.terms, {side.index.id, side.condition.id});
    evaluator.run([&](const Term &leaf) {
      return (leaf.op == Op::ThreadIndex ? at.thread : at.block)[leaf.value];
    });
    return evaluator[side.condition.id] ? std::optional(evaluator[side.index.id] * side.size)
                                        : std::nullopt;
  }

  std::mt19937 random;
  std::vector<Side> sides;
};

TEST(RandomConflicts, EveryAnswerAgreesWithTryingAllThreads) {
  std::map<Conflict::Answer, unsigned> answers;
  for (unsigned seed = 0; seed < 150; ++seed) {
    RandomPair pair(seed);
    for (Relation relation : {Relation::SameBlock, Relation::OtherBlock}) {
      Conflict conflict = pair.ask(relation);
      ++answers[conflict.answer];
      EXPECT_EQ(conflict.answer, pair.anyMeet(relation) ? Yes : No)
          << "seed " << seed << ": " << conflict.rule.str();
      if (conflict.answer == Yes) {
        EXPECT_TRUE(pair.meet(conflict.witness[0], conflict.witness[1], relation))
            << "seed " << seed;
      }
    }
  }
  EXPECT_GT(answers[Yes], 50U);
  EXPECT_GT(answers[No], 50U);
}

} // namespace
} // namespace fencelint::test
