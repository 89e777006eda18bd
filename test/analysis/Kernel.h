#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace fencelint::test {

/// A term with C++'s operators, for `int`.
struct Int {
  Terms *terms;
  TermId id;

  Int apply(Op op, Int other) const { return {terms, terms->apply(op, id, other.id, {32})}; }
  Int number(int64_t value) const { return {terms, terms->constant(value)}; }

  Int operator+(Int other) const { return apply(Op::Add, other); }
  Int operator+(int64_t other) const { return *this + number(other); }
  Int operator*(Int other) const { return apply(Op::Multiply, other); }
  Int operator*(int64_t other) const { return *this * number(other); }
  Int operator/(int64_t other) const { return apply(Op::Divide, number(other)); }
  Int operator%(int64_t other) const { return apply(Op::Remainder, number(other)); }
  Int operator^(Int other) const { return apply(Op::BitXor, other); }
  Int is(int64_t other) const { return apply(Op::Equal, number(other)); }
  Int isBelow(int64_t other) const { return apply(Op::Less, number(other)); }
};

/// The graph of one kernel, in which each event follows the last unless it says otherwise.
class Kernel {
public:
  using Sizes = std::array<std::optional<int64_t>, 3>;

  Kernel();

  Int number(int64_t value) { return {&graph.terms, graph.terms.constant(value)}; }
  Int thread(int64_t dimension = 0) {
    return {&graph.terms, graph.terms.make(Op::ThreadIndex, dimension)};
  }
  Int block() { return {&graph.terms, graph.terms.make(Op::BlockIndex)}; }
  Int parameter(const std::string &name);
  TermId variable(Symbol::Kind kind);
  void launch(Sizes gridSizes, Sizes blockSizes) {
    graph.launches = {{0, nullptr, {}, gridSizes, blockSizes}};
  }

  EventId add(Event event, std::optional<Int> condition = std::nullopt);
  /// To element `index` of an array of elements of `size` bytes.
  EventId store(TermId array, Int index, unsigned size = 4,
                std::optional<Int> condition = std::nullopt);

  /// The graph is complete once this is called.
  analysis::AnalysisContext &analyse();

  EventGraph graph;

private:
  std::optional<analysis::AnalysisContext> context;
};

} // namespace fencelint::test
