#include "checks/rules/ordering/Counts.h"

#include "checks/ir/Evaluator.h"
#include "checks/rules/ordering/OwnValues.h"

namespace fencelint::ordering {
namespace {

using analysis::AnalysisContext;

/// The least value of a read that passes a test, if the test sets a lower bound.
std::optional<Polynomial> leastCount(AnalysisContext &context, TermId comparison, bool truth,
                                     EventId read) {
  Term test = context.graph.terms[comparison];
  Polynomial room = context.forms.polynomialOf(test.b);
  room.add(context.forms.polynomialOf(test.a), -1);
  auto count = room.find({context.graph.terms.make(Op::Read, read)});
  if (count == room.end() || std::abs(count->second) != 1)
    return std::nullopt;
  int64_t sign = count->second;
  room.erase(count);
  if (test.op == Op::Equal ? !truth : test.op != Op::Less || truth != (sign > 0))
    return std::nullopt;
  Polynomial least;
  least.add(room, -sign);
  least.add(Monomial(), test.op == Op::Less && truth ? 1 : 0);
  return least;
}

/// Without that, a quick thread's second arrival would count for a slow one's first.
bool waitsForRound(Search &search, EventId write, EventId read) {
  AnalysisContext &context = search.context;
  return !context.flow.leads(write, write, [&](EventId id) {
    return context[id].isBlockBarrier() || (id == read && search.signals.find(id)->waits() &&
                                            context[id].address == context[write].address);
  });
}

/// A size that no launch fixes is a large one.
int64_t sampleOf(AnalysisContext &context, const Term &size, unsigned entry) {
  if (size.op == Op::GridSize) {
    analysis::Extent extent = context.shapes.of(entry).extentOf(size);
    return extent.isExact ? extent.most : 1024;
  }
  auto [x, y, z] = context.threads.sampleBlock(entry);
  return std::array{x, y, z, x * y * z}[size.value];
}

/// A count in the sample launch, in one of a loop's rounds. Nothing if it hangs on more, or rounds
/// a size that is not fixed.
std::optional<int64_t> inSample(AnalysisContext &context, const Polynomial &count, unsigned entry,
                                int64_t round) {
  TermId term = count.toTerm(context.graph.terms);
  Evaluator evaluator(context.graph.terms, term);
  bool isProduct = llvm::all_of(
      count.atoms(), [&](TermId atom) { return llvm::is_contained(evaluator.leaves(), atom); });
  bool isKnown = true;
  evaluator.run([&](const Term &leaf) -> int64_t {
    bool isSize = leaf.op == Op::BlockSize || leaf.op == Op::GridSize;
    isKnown &= isSize ? isProduct || context.shapes.of(entry).extentOf(leaf).isExact
                      : leaf.op == Op::Iteration;
    return isSize ? sampleOf(context, leaf, entry) : round;
  });
  return isKnown ? std::optional(evaluator[term]) : std::nullopt;
}

/// The most that an arrival adds to one word, in the sample launch.
std::optional<int64_t> totalOf(AnalysisContext &context, const Event &arrival) {
  int64_t step = stepOf(arrival, context.graph.terms).value_or(0);
  const analysis::Location &word = context.locations.of(arrival);
  std::vector<int64_t> words = valuesByIndex(context, word.offset, arrival.entry);
  if (step <= 0 || words.empty() || context.threads.runnersOf(arrival).isGuessed)
    return std::nullopt;
  std::map<int64_t, int64_t> byWord;
  int64_t most = 0;
  for (unsigned thread : context.threads.runnersOf(arrival).threads.set_bits())
    most = std::max(most, byWord[words[thread]] += step);
  bool isOfGrid = !word.isShared() && !context.values.has(arrival.address, analysis::ByBlock) &&
                  !context.values.has(arrival.guard, analysis::ByBlock);
  return most *
         (isOfGrid ? sampleOf(context, {.op = Op::GridSize, .value = allDimensions}, arrival.entry)
                   : 1);
}

/// Whether the threads that arrive are those whose own number is below a count.
bool arrivesBelow(AnalysisContext &context, const Event &arrival, const Polynomial &count) {
  return stepOf(arrival, context.graph.terms) == 1 &&
         llvm::any_of(context.threads.openConditionsOf(arrival), [&](auto fact) {
           Term test = context.graph.terms[fact.first];
           if (!fact.second || test.op != Op::Less || context.forms.polynomialOf(test.b) != count)
             return false;
           std::vector<int64_t> numbers =
               valuesByIndex(context, context.forms.polynomialOf(test.a), arrival.entry);
           return areAllDifferent(numbers) && *llvm::min_element(numbers) >= 0;
         });
}

} // namespace

bool isCountedInFull(Search &search, const Passage &passage) {
  AnalysisContext &context = search.context;
  EventId read = passage.hearer.signal;
  const Event &own = context[passage.writer.signal];
  int64_t total = 0;
  bool hasRounds = false;
  for (EventId write : passage.writes) {
    std::optional<int64_t> part = totalOf(context, context[write]);
    bool isRepeated = !isNewEachRound(context, write) && context.flow.leads(write, write);
    if (!part || context[write].entry != own.entry ||
        (isRepeated && !waitsForRound(search, write, read)))
      return false;
    hasRounds |= isRepeated;
    total += *part;
  }
  bool isTested = false;
  for (auto [comparison, truth] : context.conditions.leaves(passage.hearer.gate)) {
    if (!context.values.flowsFrom(comparison, read))
      continue;
    std::optional<Polynomial> least = leastCount(context, comparison, truth, read);
    if (!least)
      return false;
    // A ticket returns the count before its own arrival.
    least->add(Monomial(), stepOf(context[read], context.graph.terms).value_or(0));
    unsigned entry = context[read].entry;
    bool isFull = inSample(context, *least, entry, 0) >= total &&
                  (!hasRounds || inSample(context, *least, entry, 1) >= 2 * total);
    if (!isFull && (hasRounds || passage.writes.size() > 1 || !passage.writer.isSure ||
                    !arrivesBelow(context, own, *least)))
      return false;
    isTested = true;
  }
  return isTested;
}

bool opensAtFirstArrival(analysis::AnalysisContext &context, const Event &write,
                         const End &reader) {
  auto opensAt = [&](int64_t count) {
    return context.conditions.valueIf(reader.gate, reader.signal, count).value_or(0) != 0;
  };
  std::optional<int64_t> step = stepOf(write, context.graph.terms);
  return step && reader.gate && !counts(context[reader.signal].rmw) && opensAt(*step) &&
         !opensAt(0);
}

} // namespace fencelint::ordering
