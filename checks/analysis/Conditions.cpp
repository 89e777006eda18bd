#include "checks/analysis/Conditions.h"

#include "checks/ir/Evaluator.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace fencelint::analysis {
namespace {

/// Whether facts rule out that a condition has a given truth.
class Refuter {
public:
  Refuter(const Terms &terms, Budget &budget, const Facts &facts)
      : terms(terms), budget(budget), facts(facts) {}

  bool refutes(TermId condition, bool truth, unsigned depth = 0) {
    Term term = terms[condition];
    if (auto fact = facts.find(condition); fact != facts.end())
      return fact->second != truth;
    if (term.op == Op::Not)
      return refutes(term.a, !truth, depth);
    if (term.op == Op::Equal && truth && terms.constantOf(term.b))
      return budget.spend(facts.size()) && llvm::any_of(facts, [&](const auto &fact) {
               Term known = terms[fact.first];
               return fact.second && known.op == Op::Equal && known.a == term.a &&
                      known.type == term.type && terms.constantOf(known.b);
             });
    if ((term.op != Op::And && term.op != Op::Or) || !budget.allowsDepth(depth))
      return false;
    if (auto answer = answers.find({condition, truth}); answer != answers.end())
      return answer->second;
    bool first = refutes(term.a, truth, depth + 1);
    bool decides = first == ((term.op == Op::And) == truth);
    return answers[{condition, truth}] = decides ? first : refutes(term.b, truth, depth + 1);
  }

private:
  const Terms &terms;
  Budget &budget;
  const Facts &facts;
  std::map<std::pair<TermId, bool>, bool> answers;
};

/// `value` in the place of what `converted` widens or narrows.
TermId convertedLike(TermId converted, TermId value, Terms &terms) {
  Term term = terms[converted];
  if (term.op != Op::Extend && term.op != Op::Truncate)
    return value;
  return terms.apply(term.op, convertedLike(term.a, value, terms), 0, term.type);
}

} // namespace

TermId Conditions::expand(TermId condition, bool truth, bool ofOtherThread, unsigned depth) {
  Term term = terms[condition];
  if (!condition || term.op == Op::Constant)
    return terms.constant((!condition || term.value != 0) == truth);
  if (!budget.allowsDepth(depth))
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

/// A choice among data says nothing of a signal, and there may be very many.
bool Conditions::isWorthTracing(TermId operand, bool isFlag) {
  if (terms[terms.unconverted(operand)].op == Op::Select)
    return isFlag || values.has(operand, ByStrongRead);
  return values.has(operand, ByMemory);
}

TermId Conditions::expandComparison(TermId comparison, bool truth, bool ofOtherThread,
                                    unsigned depth) {
  Term term = terms[comparison];
  for (auto [place, other] : {std::pair(&Term::a, term.b), std::pair(&Term::b, term.a)}) {
    TermId side = term.*place;
    TermId bare = terms.unconverted(side);
    Term operand = terms[bare];
    auto with = [&](TermId value, bool elsewhere) {
      if (!value)
        return terms.constant(0);
      Term changed = term;
      changed.*place = convertedLike(side, value, terms);
      return expand(terms.apply(term.op, changed.a, changed.b, term.type), truth,
                    ofOtherThread || elsewhere, depth);
    };
    if (!isWorthTracing(side, term.op == Op::Equal && terms.constantOf(other)))
      continue;

    if (operand.op == Op::Select)
      return terms.apply(Op::Or,
                         terms.apply(Op::And, expand(operand.a, true, ofOtherThread, depth),
                                     with(operand.b, false)),
                         terms.apply(Op::And, expand(operand.a, false, ofOtherThread, depth),
                                     with(operand.c, false)));
    if (operand.op == Op::LoopValue)
      return terms.apply(Op::Or, with(operand.a, false), with(operand.b, false));
    if (operand.op == Op::Spread &&
        (!(operand.value & Combined) || (term.op == Op::Equal && terms.constantOf(other) == 0)))
      return with(operand.a, true);
    if (values.sharedWrites(bare).empty() || values.sources(bare).size() == 1)
      continue;
    TermId any = terms.constant(0);
    for (EventId write : values.sharedWrites(bare))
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
  for (llvm::SmallVector<std::pair<TermId, bool>> work{{condition, truth}}; !work.empty();) {
    auto [id, holds] = work.pop_back_val();
    Term term = terms[id];
    budget.spend(4);
    if (term.op == Op::Not)
      work.emplace_back(term.a, !holds);
    else if (term.op != Op::Constant && facts.emplace(id, holds).second &&
             term.op == (holds ? Op::And : Op::Or))
      work.append({{term.b, holds}, {term.a, holds}});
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

Facts Conditions::factsBeyond(TermId condition, TermId other) {
  Facts own = facts(condition);
  Facts others = facts(other);
  std::erase_if(own, [&](auto fact) { return holds(fact, others); });
  return own;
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

bool Conditions::contradicts(const Facts &facts, TermId condition) {
  if (facts.empty())
    return false;
  auto opposite = facts.find(expand(condition, false, false, 0));
  Refuter refuter(terms, budget, facts);
  return (opposite != facts.end() && opposite->second) || refuter.refutes(condition, true) ||
         refuter.refutes(implication(condition), true);
}

std::optional<int64_t> Conditions::valueIf(TermId term, EventId read, int64_t result) {
  Evaluator evaluator(terms, term);
  bool isDecided = llvm::all_of(evaluator.leaves(), [&](TermId leaf) {
    return terms[leaf].op == Op::Read && terms[leaf].value == read;
  });
  return isDecided && evaluator.run([&](const Term &) { return result; })
             ? std::optional(evaluator[term])
             : std::nullopt;
}

} // namespace fencelint::analysis
