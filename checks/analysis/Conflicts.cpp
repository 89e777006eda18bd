#include "checks/analysis/Conflicts.h"

#include "checks/analysis/Slices.h"
#include "checks/analysis/Solver.h"
#include "checks/analysis/ThreadPair.h"
#include "checks/ir/Dependence.h"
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

/// The `n` of an offset such as `blockIdx.x * n + threadIdx.x`, or 0.
int64_t threadsImpliedBy(Terms &terms, const Polynomial &offset) {
  auto thread = offset.find({terms.make(Op::ThreadIndex, 0)});
  auto block = offset.find({terms.make(Op::BlockIndex, 0)});
  return thread == offset.end() || block == offset.end() || thread->second <= 0
             ? 0
             : block->second / thread->second;
}

/// Data and its word, where one index picks both.
struct Record {
  int64_t dataStride;
  int64_t wordStride;
  int64_t dataStart;
  int64_t wordStart;
};

std::optional<Record> recordOf(const Polynomial &data, const Polynomial &word) {
  auto indexOf = [](Polynomial offset) {
    offset.erase(Monomial());
    int64_t stride = 0;
    for (int64_t coefficient : llvm::make_second_range(offset))
      stride = std::gcd(stride, coefficient);
    for (int64_t &coefficient : llvm::make_second_range(offset))
      coefficient /= stride;
    return std::pair(offset, stride);
  };
  auto [index, dataStride] = indexOf(data);
  auto [wordsIndex, wordStride] = indexOf(word);
  return index == wordsIndex && dataStride > 0
             ? std::optional(Record{dataStride, wordStride, data.constant(), word.constant()})
             : std::nullopt;
}

/// Whether two accesses to records can overlap only where their words are one.
bool overlapOnlyInOne(const Record &a, int64_t aSize, const Record &b, int64_t bSize) {
  if (a.dataStride != b.dataStride || a.wordStride != b.wordStride ||
      (a.wordStart - b.wordStart) % a.wordStride != 0)
    return false;
  int64_t lead =
      a.dataStart - b.dataStart - (a.wordStart - b.wordStart) / a.wordStride * a.dataStride;
  return lead + a.dataStride >= bSize && lead - a.dataStride <= -aSize;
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
  bool compares = areComparable(first, second);
  auto footprint = [&](const Event &access) {
    return compares ? footprintOf(access) : Footprint{{}, 1, access.guard};
  };
  Conflict conflict = decide(
      {{footprint(first), footprint(second)}, relation, shapes.of(first.entry)}, first.entry);
  if (conflict.answer == Answer::Yes && relation == Relation::OtherBlock && compares) {
    Shape meant = shapes.of(first.entry);
    int64_t threads = threadsImpliedBy(graph.terms, one.offset);
    if (!meant.block[0].isExact && threads > 1 &&
        std::max(conflict.witness[0].thread[0], conflict.witness[1].thread[0]) >= threads) {
      meant.block[0].most = threads;
      conflict = decide({{footprint(first), footprint(second)}, relation, meant}, first.entry);
      if (conflict.answer == Answer::No)
        conflict = {Answer::Unknown, "they meet only if a block is larger than its slice",
                    Doubt::Presumed};
    }
  }
  if (conflict.doubt == Doubt::Presumed && compares && one.offset == other.offset &&
      sharing.isRepeatedInTable(a))
    conflict = {Answer::Unknown, "several entries of a table point to it", Doubt::NotModelled};
  conflict.relation = relation;
  if (relation <= Relation::SameBlock)
    conflict.witness[1].block = conflict.witness[0].block;
  if (relation == Relation::OtherGpu && conflict.doubt == Doubt::Limit)
    conflict = {Answer::Unknown, "nothing ties one GPU's indices to the other's",
                Doubt::NotModelled};
  if (!compares && conflict.isPossible())
    conflict = {Answer::Unknown, "they may be to the same buffer", Doubt::NotModelled};
  return budget.isSpent() || (budget.isOnStrict() && conflict.doubt == Doubt::Limit)
             ? conflict
             : answers[key] = conflict;
}

bool Conflicts::areComparable(const Event &first, const Event &second) {
  return first.entry == second.entry && first.size > 0 && second.size > 0 &&
         llvm::equal(locations.of(first).places, locations.of(second).places,
                     [](const Place &x, const Place &y) { return x.root == y.root; });
}

Footprint Conflicts::footprintOf(const Event &access) {
  return {locations.of(access).offset, access.size, access.guard};
}

Conflict Conflicts::across(EventId a, EventId b, EventId write, EventId read) {
  Conflict alone = between(a, b, Relation::OtherBlock);
  std::array events{&graph.events[a], &graph.events[b], &graph.events[write], &graph.events[read]};
  auto isByBlock = [&](const Event *word) {
    return values.has(word->address, ByBlock) && !values.has(word->address, ByMemory);
  };
  if (alone.answer != Answer::Yes || !areComparable(*events[2], *events[3]) ||
      !isByBlock(events[2]) || !isByBlock(events[3]))
    return alone;
  std::array<Access, 4> key;
  for (auto [access, event] : llvm::zip(key, events))
    access = {event->address, event->guard, event->size};
  auto [entry, isNew] = linked.try_emplace({events[0]->entry, key}, alone);
  if (!isNew)
    return entry->second;
  Conflict both = decide({{footprintOf(*events[0]), footprintOf(*events[1])},
                          Relation::OtherBlock,
                          shapes.of(events[0]->entry),
                          {{footprintOf(*events[2]), footprintOf(*events[3])}}},
                         events[0]->entry);
  return both.doubt == Doubt::Limit ? alone : entry->second = both;
}

bool Conflicts::mayMeetUnderOtherWords(EventId a, EventId b, EventId write, EventId read) {
  const Event &first = graph.events[a];
  const Event &second = graph.events[b];
  std::array words{locations.of(graph.events[write]).offset,
                   locations.of(graph.events[read]).offset};
  // The offsets tell all, if the word's buffer is the same for every thread, or is the data's own.
  auto isInOneBuffer = [&](const Event &data, EventId word) {
    const std::vector<Place> &places = locations.of(graph.events[word]).places;
    return places.size() == 1 && (!values.has(places.front().root, Divergent) ||
                                  places.front().root == locations.of(data).places.front().root);
  };
  if (isInOneBuffer(first, write) && isInOneBuffer(second, read)) {
    std::optional<Record> one = recordOf(locations.of(first).offset, words[0]);
    std::optional<Record> other = recordOf(locations.of(second).offset, words[1]);
    if (one && other ? overlapOnlyInOne(*one, first.size, *other, second.size)
                     : words[0].isConstant() && words[0] == words[1])
      return false;
  }
  if (!areComparable(first, second) || !areComparable(graph.events[write], graph.events[read]))
    return true;
  return llvm::any_of(std::array{Relation::OtherBlock, Relation::SameBlock},
                      [&](Relation relation) {
                        return between(a, b, relation).answer != Answer::No &&
                               decide({{footprintOf(first), footprintOf(second)},
                                       relation,
                                       shapes.of(first.entry),
                                       std::nullopt,
                                       words},
                                      first.entry)
                                       .answer != Answer::No;
                      });
}

Conflict Conflicts::under(TermId guard, EventId a, EventId b, Relation relation) {
  const Event &first = graph.events[a];
  const Event &second = graph.events[b];
  if (guard == first.guard || !areComparable(first, second))
    return between(a, b, relation);
  Footprint own = footprintOf(first);
  own.guard = guard;
  return decide({{own, footprintOf(second)}, relation, shapes.of(first.entry)}, first.entry);
}

bool Conflicts::mayMeetInStep(int loop, EventId a, EventId b, Relation relation) {
  const Event &first = graph.events[a];
  const Event &second = graph.events[b];
  if (!sharing.mayAlias(a, b) || !areComparable(first, second))
    return between(a, b, relation).answer != Answer::No;
  auto key = std::tuple(first.entry, loop, Access{first.address, first.guard, first.size},
                        Access{second.address, second.guard, second.size}, relation);
  if (auto known = inStep.find(key); known != inStep.end())
    return known->second;
  Question question{.sides = {footprintOf(first), footprintOf(second)},
                    .relation = relation,
                    .shape = shapes.of(first.entry),
                    .loopInStep = loop,
                    .presumesSlices = false};
  bool meets = decide(question, first.entry).answer != Answer::No;
  return budget.isSpent() ? meets : inStep[key] = meets;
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
  if (!question.presumesSlices)
    separation = Separation::None;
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
  auto [entry, isNew] =
      solved.try_emplace({formula.holds, formula.firstByte, formula.isSmall, isLikely}, presumed);
  if (!isNew)
    return entry->second;
  budget.spend(stepsToGuess);
  if (std::optional<Conflict> found = guess(formula, formulas, limits::guesses))
    return entry->second = *found;
  if (isLikely)
    return presumed;
  // Products of variables are where the solver is slow, and trials are not.
  size_t products = countProducts(formula, formulas);
  if (products > 0 && budget.spend(stepsToSolve))
    if (std::optional<Conflict> found = guess(formula, formulas, limits::guessesAtProducts))
      return entry->second = *found;
  if (products > limits::solverProducts)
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
