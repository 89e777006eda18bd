#include "checks/ir/Evaluator.h"

#include <gtest/gtest.h>

#include <random>

namespace fencelint::test {
namespace {

TEST(Terms, FoldByWidthAndSign) {
  EXPECT_EQ(fold(Op::Equal, {32}, int64_t{1} << 32, 0), 1);
  EXPECT_EQ(fold(Op::Equal, {64}, int64_t{1} << 32, 0), 0);
  EXPECT_EQ(fold(Op::Less, {32, true}, -1, 0), 1);
  EXPECT_EQ(fold(Op::Less, {32, false}, -1, 0), 0);
  EXPECT_EQ(fold(Op::ShiftRight, {32, false}, -1, 28), 15);
  EXPECT_EQ(fold(Op::Add, {8}, 127, 1), -128);
  EXPECT_EQ(fold(Op::Divide, {32}, 1, 0), std::nullopt);
}

TEST(Terms, OfOneShapeAreOne) {
  Terms terms;
  TermId x = terms.make(Op::ThreadIndex);
  TermId y = terms.make(Op::BlockIndex);
  EXPECT_EQ(terms.apply(Op::Add, x, y, {32}), terms.apply(Op::Add, y, x, {32}));
  EXPECT_NE(terms.apply(Op::Add, x, y, {32}), terms.apply(Op::Add, x, y, {64}));
  EXPECT_NE(terms.unknown(), terms.unknown());
}

/// Builds a random expression twice: as a term, which gets simplified, and as a number.
class RandomExpression {
public:
  struct Value {
    TermId term;
    int64_t number; ///< Only as many low bits count as its type has.
  };

  explicit RandomExpression(unsigned seed) : random(seed) {
    for (int64_t &input : inputs)
      input = someNumber();
  }

  Value build(IntType type, unsigned depth) {
    if (depth == 0 || random() % 5 == 0)
      return leaf(type);
    if (random() % 4 == 0) {
      IntType from = someType();
      Value inner = build(from, depth - 1);
      return {terms.convert(inner.term, from, type), wrap(inner.number, from)};
    }
    constexpr Op operators[] = {Op::Add,       Op::Add,        Op::Multiply, Op::Divide,
                                Op::Remainder, Op::BitAnd,     Op::BitOr,    Op::BitXor,
                                Op::ShiftLeft, Op::ShiftRight, Op::Equal,    Op::Less};
    Op op = operators[random() % std::size(operators)];
    Value a = build(type, depth - 1);
    Value b = random() % 6 == 0 ? a : build(type, depth - 1);
    std::optional<int64_t> result = fold(op, type, a.number, b.number);
    return result ? Value{terms.apply(op, a.term, b.term, type), *result} : a;
  }

  IntType someType() { return {static_cast<uint8_t>(8 << random() % 4), random() % 2 == 0}; }

  int64_t evaluate(TermId term) {
    Evaluator evaluator(terms, term);
    evaluator.run([&](const Term &input) { return inputs[input.value]; });
    return evaluator[term];
  }

private:
  int64_t someNumber() {
    constexpr int64_t edges[] = {
        0,        0,   1,   1,   -1,        2,         3,          31,
        32,       127, 128, 255, INT32_MAX, INT32_MIN, UINT32_MAX, int64_t{1} << 32,
        INT64_MIN};
    return edges[random() % std::size(edges)];
  }

  Value leaf(IntType type) {
    if (random() % 2 == 0) {
      int64_t number = wrap(someNumber(), {type.bits});
      return {terms.constant(number), number};
    }
    auto input = static_cast<int64_t>(random() % inputs.size());
    return {terms.convert(terms.make(Op::Parameter, input), {64}, type), inputs[input]};
  }

  std::mt19937 random;
  std::array<int64_t, 3> inputs{};
  Terms terms;
};

TEST(Terms, SimplifyingKeepsTheValue) {
  for (unsigned seed = 0; seed < 20'000; ++seed) {
    RandomExpression expression(seed);
    IntType type = expression.someType();
    auto [term, number] = expression.build(type, 3);
    ASSERT_EQ(wrap(expression.evaluate(term), type), wrap(number, type)) << "seed " << seed;
  }
}

} // namespace
} // namespace fencelint::test
