#include "History.h"

#include "Reference.h"

#include <algorithm>
#include <map>
#include <set>

namespace fencelint::integration {
namespace {

std::string hex(Bits bits) {
  return (bits > 15 ? hex(bits >> 4) : "0x") + "0123456789abcdef"[bits & 15];
}

/// Picks from an object the bits that change atomically and whose value is specified.
struct Part {
  const History &history;
  unsigned shift, width;

  Bits of(Bits object) const {
    const Bits padding = history.layout.kind == Kind::padded ? 0xff00 : 0;
    return specified((object & ~padding) >> shift & lowBits(width));
  }

  /// A sum may be any NaN, so there they all count as one.
  Bits specified(Bits value) const {
    const bool sums = history.operation == Operation::add || history.operation == Operation::sub;
    return sums && isNan(history.layout, value) ? lowBits(width) : value;
  }
};

std::vector<Part> partsOf(const History &history) {
  const Layout &layout = history.layout;
  if (!isElementWise(history.operation))
    return {{history, 0, 8 * layout.size}};
  std::vector<Part> parts;
  parts.reserve(layout.elements);
  for (unsigned i = 0; i < layout.elements; ++i)
    parts.push_back({history, i * layout.elementBits(), layout.elementBits()});
  return parts;
}

/// Each step is an edge from the value it returned to the value that the reference says it left.
/// A sequential order exists exactly if one path from `first` to `last` takes every edge once.
std::string faultInPath(std::multimap<Bits, Bits> edges, Bits first, Bits last) {
  edges.emplace(last, first);
  std::map<Bits, int> surplus;
  for (const auto &[from, to] : edges) {
    --surplus[from];
    ++surplus[to];
  }
  for (const auto &[value, count] : surplus)
    if (count < 0)
      return hex(value) + " was found more often than it was left";

  for (std::vector<Bits> pending{first}; !pending.empty();) {
    const auto [begin, end] = edges.equal_range(pending.back());
    pending.pop_back();
    for (auto edge = begin; edge != end; ++edge)
      pending.push_back(edge->second);
    edges.erase(begin, end);
  }
  return edges.empty() ? "" : hex(edges.begin()->first) + " was found, but is never reached";
}

/// Stores return nothing to order them by. What is read still has to be one whole stored value.
std::string faultAmongStores(const Part &part, const std::vector<Step> &steps, Bits first,
                             Bits last) {
  std::set<Bits> stored;
  for (const Step &step : steps)
    if (step.operation == Operation::store)
      stored.insert(part.of(step.operand));
  if (stored.empty() ? last != first : !stored.contains(last))
    return "the final value was never stored";
  stored.insert(first);
  for (const Step &step : steps)
    if (step.operation == Operation::load && !stored.contains(part.of(step.old)))
      return hex(step.old) + " was loaded, but never stored";
  return "";
}

std::string faultInCell(const Part &part, const std::vector<Step> &steps, Bits first, Bits last,
                        bool flushFloats) {
  if (part.history.operation == Operation::store)
    return faultAmongStores(part, steps, first, last);
  std::multimap<Bits, Bits> edges;
  for (Step step : steps) {
    for (Bits *value : {&step.operand, &step.expected, &step.old})
      *value = part.of(*value);
    if (step.operation == Operation::retry && !step.succeeded)
      return "a compare-exchange loop gave up";
    if (step.operation == Operation::compareExchange &&
        step.succeeded != (step.old == step.expected))
      return "a compare-exchange returned the wrong flag";
    edges.emplace(step.old, part.specified(resultOf(part.history.layout, step, flushFloats)));
  }
  return faultInPath(std::move(edges), first, last);
}

std::string describe(Bits before, const std::vector<Step> &steps, Bits after) {
  const std::string cause =
      steps.size() == 1 ? "operand " + hex(steps[0].operand) + ", returned " + hex(steps[0].old)
                        : std::to_string(steps.size()) + " steps";
  return hex(before) + " became " + hex(after) + " (" + cause + ")";
}

} // namespace

std::string faultIn(const History &history, bool flushFloats) {
  std::vector<std::vector<Step>> byCell(history.before.size());
  for (const Step &step : history.steps)
    byCell[step.cell].push_back(step);

  for (const Part &part : partsOf(history)) {
    for (size_t cell = 0; cell < byCell.size(); ++cell) {
      const Bits before = history.before[cell], after = history.after[cell];
      const std::string fault =
          faultInCell(part, byCell[cell], part.of(before), part.of(after), flushFloats);
      if (!fault.empty())
        return "cell " + std::to_string(cell) + ": " + describe(before, byCell[cell], after) +
               ": " + fault;
    }
  }
  return "";
}

} // namespace fencelint::integration
