#include "checks/analysis/Conditions.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace fencelint::analysis {
namespace {

/// Past this a condition is taken as it stands, which loses facts and is otherwise harmless.
constexpr unsigned depthLimit = 24;
constexpr int64_t warpSize = 32;

bool isComparison(Op op) { return op == Op::Equal || op == Op::FloatEqual || op == Op::Less; }

} // namespace

TermId Conditions::expand(TermId condition, bool truth, bool ofOtherThread, unsigned depth) {
  Term term = terms[condition];
  if (!condition || term.op == Op::Constant)
    return terms.constant((!condition || term.value != 0) == truth);
  if (depth > depthLimit)
    return terms.constant(1);
  // Meeting a condition within itself means that a loop left it as it was, which adds no case.
  auto [entry, isNew] = expanded.try_emplace({condition, truth, ofOtherThread}, terms.constant(0));
  if (!isNew)
    return entry->second;

  if (term.op == Op::Not)
    return entry->second = expand(term.a, !truth, ofOtherThread, depth + 1);
  if (isComparison(term.op))
    return entry->second = expandComparison(condition, truth, ofOtherThread, depth + 1);
  TermId first = expand(term.a, truth, ofOtherThread, depth + 1);
  TermId second = expand(term.b, truth, ofOtherThread, depth + 1);
  return entry->second =
             terms.apply((term.op != Op::Or) == truth ? Op::And : Op::Or, first, second);
}

TermId Conditions::expandComparison(TermId comparison, bool truth, bool ofOtherThread,
                                    unsigned depth) {
  Term term = terms[comparison];
  for (bool left : {true, false}) {
    TermId side = left ? term.a : term.b;
    TermId other = left ? term.b : term.a;
    Term operand = terms[side];
    auto with = [&](TermId value, bool elsewhere) {
      TermId compared =
          left ? terms.apply(term.op, value, other) : terms.apply(term.op, other, value);
      return value ? expand(compared, truth, ofOtherThread || elsewhere, depth) : terms.constant(0);
    };
    bool isFlag = term.op == Op::Equal && terms.constantOf(other);
    if (!values.has(side, ByMemory) && !(isFlag && operand.op == Op::Select))
      continue;

    if (operand.op == Op::Select)
      return terms.apply(Op::Or,
                         terms.apply(Op::And, expand(operand.a, true, ofOtherThread, depth),
                                     with(operand.b, false)),
                         terms.apply(Op::And, expand(operand.a, false, ofOtherThread, depth),
                                     with(operand.c, false)));
    if (operand.op == Op::LoopValue)
      return terms.apply(Op::Or, with(operand.a, false), with(operand.b, false));
    if (operand.op == Op::Spread)
      return with(operand.a, true);
    if (values.sharedWrites(side).empty() || values.sources(side).size() == 1)
      continue;
    TermId any = terms.constant(0);
    for (EventId write : values.sharedWrites(side))
      any = terms.apply(Op::Or, any,
                        terms.apply(Op::And, expand(graph.events[write].guard, true, true, depth),
                                    with(graph.events[write].value, true)));
    return any;
  }
  if (ofOtherThread && values.has(comparison, ByThreadIndex) && !values.has(comparison, ByMemory))
    return terms.constant(1);
  return truth ? comparison : terms.apply(Op::Not, comparison);
}

llvm::SmallVector<std::pair<TermId, bool>> Conditions::leaves(TermId condition) {
  llvm::SmallVector<std::pair<TermId, bool>> found;
  llvm::SmallDenseSet<TermId> seen;
  for (llvm::SmallVector<TermId> work{implication(condition)}; !work.empty();) {
    TermId id = work.pop_back_val();
    Term term = terms[id];
    if (!seen.insert(id).second || term.op == Op::Constant)
      continue;
    if (term.op == Op::And || term.op == Op::Or)
      llvm::append_values(work, term.a, term.b);
    else
      found.emplace_back(term.op == Op::Not ? term.a : id, term.op != Op::Not);
  }
  return found;
}

void Conditions::collect(TermId condition, bool truth, Facts &facts) {
  Term term = terms[condition];
  if (term.op == Op::Not)
    return collect(term.a, !truth, facts);
  if (term.op == Op::Constant || !facts.emplace(condition, truth).second)
    return;
  if (term.op == (truth ? Op::And : Op::Or)) {
    collect(term.a, truth, facts);
    collect(term.b, truth, facts);
  }
}

Facts Conditions::facts(TermId condition) {
  Facts found;
  while (condition) {
    Term guard = terms[condition];
    TermId one = guard.op == Op::Guard ? guard.b : condition;
    collect(one, true, found);
    collect(implication(one), true, found);
    condition = guard.op == Op::Guard ? guard.a : 0;
  }
  return found;
}

void Conditions::resolve(Facts &facts, const Facts &others) {
  for (auto [condition, truth] : Facts(facts)) {
    Term term = terms[condition];
    if (!truth || term.op != Op::Or)
      continue;
    if (contradicts(others, term.a))
      collect(term.b, true, facts);
    else if (contradicts(others, term.b))
      collect(term.a, true, facts);
  }
}

bool Conditions::refutes(const Facts &facts, TermId condition, bool truth, unsigned depth) {
  Term term = terms[condition];
  if (auto fact = facts.find(condition); fact != facts.end())
    return fact->second != truth;
  if (term.op == Op::Not)
    return refutes(facts, term.a, !truth, depth);
  if (term.op == Op::Equal && truth && terms.constantOf(term.b))
    return llvm::any_of(facts, [&](const auto &fact) {
      Term known = terms[fact.first];
      return fact.second && known.op == Op::Equal && known.a == term.a && terms.constantOf(known.b);
    });
  if ((term.op != Op::And && term.op != Op::Or) || depth == 0)
    return false;
  bool first = refutes(facts, term.a, truth, depth - 1);
  if (first == ((term.op == Op::And) == truth))
    return first;
  return refutes(facts, term.b, truth, depth - 1);
}

bool Conditions::contradicts(const Facts &facts, TermId condition) {
  constexpr unsigned depth = 6;
  auto opposite = facts.find(expand(condition, false, false, 0));
  return !facts.empty() &&
         ((opposite != facts.end() && opposite->second) || refutes(facts, condition, true, depth) ||
          refutes(facts, implication(condition), true, depth));
}

std::optional<int64_t> Conditions::valueIf(TermId id, EventId read, int64_t result,
                                           unsigned depth) {
  Term term = terms[id];
  if (term.op == Op::Constant || (term.op == Op::Read && term.value == read))
    return term.op == Op::Constant ? term.value : result;
  if (term.op < Op::Add || term.op > Op::Less || depth > depthLimit)
    return std::nullopt;
  std::optional<int64_t> a = valueIf(term.a, read, result, depth + 1);
  std::optional<int64_t> b = a ? valueIf(term.b, read, result, depth + 1) : std::nullopt;
  return b ? terms.constantOf(terms.apply(term.op, terms.constant(*a), terms.constant(*b)))
           : std::nullopt;
}

std::optional<Conditions::Selector> Conditions::selectorOf(TermId comparison, bool truth) {
  Term term = terms[comparison];
  if (term.op != Op::Equal && term.op != Op::Less)
    return std::nullopt;
  bool indexFirst = values.has(term.a, ByThreadIndex);
  TermId index = indexFirst ? term.a : term.b;
  TermId bound = indexFirst ? term.b : term.a;
  if (!values.has(index, ByThreadIndex) || values.has(index, ByMemory | ByIteration) ||
      values.has(bound, ByThreadIndex))
    return std::nullopt;
  bool picks = term.op == Op::Equal
                   ? truth
                   : truth == indexFirst && terms.constantOf(bound) && !values.has(index, ByBlock);
  if (!picks)
    return std::nullopt;

  Term shape = terms[index];
  TermId key = term.op == Op::Equal ? bound : comparison;
  if (shape.op == Op::Lane ||
      (shape.op == Op::Remainder && terms.constantOf(shape.b).value_or(warpSize) <= warpSize))
    return Selector{Selector::Kind::SomeInEachWarp, key};
  if (term.op == Op::Less || shape.op == Op::Divide)
    return Selector{Selector::Kind::Range, comparison};
  return Selector{Selector::Kind::OneInBlock, key};
}

const llvm::SmallVector<Conditions::Selector, 2> &Conditions::selectors(TermId guard) {
  auto [entry, isNew] = knownSelectors.try_emplace(guard);
  if (isNew)
    for (auto [comparison, truth] : facts(guard))
      if (std::optional<Selector> selector = selectorOf(comparison, truth))
        entry->second.push_back(*selector);
  return entry->second;
}

bool Conditions::isByOneThread(const Event &event) {
  return llvm::any_of(selectors(event.guard), [](const Selector &selector) {
    return selector.kind == Selector::Kind::OneInBlock;
  });
}

bool Conditions::isSameThread(const Event &a, const Event &b) {
  return isByOneThread(a) && selectors(a.guard) == selectors(b.guard);
}

std::optional<ThreadScope> Conditions::barrierBetween(const Event &payload, const Event &signal) {
  using enum Selector::Kind;
  const auto &own = selectors(payload.guard);
  auto hasKind = [&](Selector::Kind kind) {
    return llvm::any_of(own, [&](const Selector &selector) { return selector.kind == kind; });
  };
  std::optional<ThreadScope> needed;
  for (const Selector &selector : selectors(signal.guard)) {
    bool covered =
        llvm::is_contained(own, selector) ||
        (selector.kind == OneInBlock
             ? hasKind(Range) && llvm::is_contained(own, Selector{SomeInEachWarp, selector.key})
             : hasKind(OneInBlock));
    if (covered)
      continue;
    bool withinWarp = selector.kind == SomeInEachWarp || hasKind(Range);
    needed = std::max(needed.value_or(ThreadScope::Warp),
                      withinWarp ? ThreadScope::Warp : ThreadScope::Block);
  }
  return needed;
}

} // namespace fencelint::analysis
