#include "checks/analysis/Conflicts.h"

#include "checks/analysis/Slices.h"
#include "checks/analysis/Solver.h"
#include "checks/analysis/ThreadPair.h"
#include "checks/ir/Ranges.h"

#include <numeric>

namespace fencelint::analysis {
namespace {

using Answer = Conflict::Answer;
using Doubt = Conflict::Doubt;

// What each method costs of the budget.
constexpr size_t stepsToTranslate = 1000;
constexpr size_t stepsToGuess = 10'000;
constexpr size_t stepsToSolve = 100'000;

/// The affine test: whether the difference of two offsets misses the few values at which the
/// accesses overlap, by its range or by the common divisor of its factors.
bool alwaysMisses(const Terms &terms, TermId difference, int64_t firstSize, int64_t secondSize) {
  Polynomials polynomials(terms);
  const Polynomial &sum = polynomials.of(difference);
  auto ofVariable = [&](const Term &free) {
    return free.a ? below(terms[free.a].value) : anyValue();
  };
  Range range = exactly(0);
  uint64_t divisor = 0;
  for (const auto &[monomial, coefficient] : sum) {
    Range product = exactly(coefficient);
    for (TermId atom : monomial)
      product = product.multiply(rangeOf(terms, atom, ofVariable));
    range = range.add(product);
    divisor = monomial.empty() ? divisor : std::gcd(divisor, llvm::AbsoluteValue(coefficient));
  }
  if (range.intersectWith({exactly(1 - firstSize).getLower(), llvm::APInt(64, secondSize)})
          .isEmptySet())
    return true;
  if (divisor == 0 || divisor > INT32_MAX)
    return false;
  auto period = static_cast<int64_t>(divisor);
  int64_t phase = (sum.constant() % period + period) % period;
  return phase >= secondSize && phase - period <= -firstSize;
}

} // namespace

Conflict Conflicts::between(EventId a, EventId b, Relation relation) {
  const Event &first = graph.events[a];
  const Event &second = graph.events[b];
  const Location &one = locations.of(first);
  const Location &other = locations.of(second);
  if (!sharing.mayAlias(a, b))
    return {Answer::No, "they are to different memory"};
  if (relation >= Relation::OtherBlock && (one.isShared() || other.isShared()))
    return {Answer::No, "each block has its own shared memory"};
  if (first.entry != second.entry)
    return {Answer::Unknown, "two functions have the same buffer", Doubt::NotModelled};

  auto key = std::tuple(first.entry, Access{first.address, first.guard, first.size},
                        Access{second.address, second.guard, second.size}, relation);
  if (auto known = answers.find(key); known != answers.end())
    return known->second;
  bool areComparable =
      llvm::equal(one.places, other.places,
                  [](const Place &x, const Place &y) { return x.root == y.root; }) &&
      first.size > 0 && second.size > 0;
  auto footprint = [&](const Event &access, const Location &location) {
    return areComparable ? Footprint{location.offset, access.size, access.guard}
                         : Footprint{{}, 1, access.guard};
  };
  Conflict conflict =
      decide({{footprint(first, one), footprint(second, other)}, relation, shapes.of(first.entry)},
             first.entry);
  if (relation <= Relation::SameBlock)
    conflict.witness[1].block = conflict.witness[0].block;
  if (!areComparable && conflict.isPossible())
    conflict = {Answer::Unknown, "they may be to the same buffer", Doubt::NotModelled};
  return budget.isSpent() || (budget.isOnStrict() && conflict.doubt == Doubt::Limit)
             ? conflict
             : answers[key] = conflict;
}

bool Conflicts::mayShareBlock(EventId a, EventId b) {
  const Event &first = graph.events[a];
  const Event &second = graph.events[b];
  auto [entry, isNew] = inOneBlock.try_emplace({first.entry, first.guard, second.guard});
  if (isNew)
    entry->second = decide({{Footprint{{}, 1, first.guard}, Footprint{{}, 1, second.guard}},
                            Relation::SameBlock,
                            shapes.of(first.entry)},
                           first.entry)
                        .answer != Answer::No;
  return entry->second;
}

bool Conflicts::areOfOneThread(EventId a, EventId b) {
  return !shapes.mayHaveUnusedDimension(graph.events[a].entry) && !mayShareBlock(a, b);
}

Conflict Conflicts::decide(const Question &question, unsigned entryPoint) {
  budget.spend(stepsToTranslate);
  Separation separation = separateSlices(question, graph, values, forms, locations);
  if (separation == Separation::Proven)
    return {Answer::No, "each has a slice of its own"};
  Formula formula = translate(question, graph, values, forms, formulas);
  if (formulas.constantOf(formula.holds) == 0)
    return {Answer::No, "no two such threads reach them"};
  if (alwaysMisses(formulas, formula.difference, question.sides[0].size, question.sides[1].size))
    return {Answer::No, "their offsets always differ"};

  // Where nothing is left unknown there is nothing to presume.
  const Conflict presumed{Answer::Unknown, "each seems to have a slice of its own",
                          Doubt::Presumed};
  if (separation == Separation::Presumed && formula.hasUnknowns)
    return presumed;
  bool isLikely = separation == Separation::Doubtful && formula.hasUnknowns;
  auto [entry, isNew] = solved.try_emplace({formula.holds, formula.isSmall, isLikely}, presumed);
  if (!isNew)
    return entry->second;
  budget.spend(stepsToGuess);
  if (std::optional<Conflict> found = guess(formula, formulas))
    return entry->second = *found;
  if (isLikely)
    return presumed;
  if (!suitsSolver(formula, formulas))
    return entry->second = {Answer::Unknown, "it is too hard for the solver", Doubt::Limit};
  bool isStrict = budget.isOnStrict();
  unsigned &left = solverWork
                       .try_emplace({graph.entries[entryPoint].written, isStrict},
                                    isStrict ? limits::solverWork : limits::solverWorkPerFunction)
                       .first->second;
  unsigned granted = std::min(left, limits::solverWork);
  unsigned work = granted;
  Conflict conflict =
      granted > 0 && budget.spend(stepsToSolve) ? solve(formula, formulas, work) : outOfBudget;
  left -= granted - work;
  // Another function may yet have the work to spare.
  if (conflict.doubt == Doubt::Limit && (granted < limits::solverWork || budget.isSpent())) {
    solved.erase(entry);
    return outOfBudget;
  }
  return entry->second = conflict;
}

} // namespace fencelint::analysis
