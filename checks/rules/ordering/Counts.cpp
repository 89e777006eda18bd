#include "checks/rules/ordering/Counts.h"

#include "checks/ir/Evaluator.h"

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

/// A quick thread's second arrival would then count for a slow one's first.
bool mayArriveAgain(Search &search, EventId write, EventId read) {
  AnalysisContext &context = search.context;
  const Event &arrival = context[write];
  llvm::SmallVector<int, 4> loops = context.flow.loopsAround(write);
  // Each round has a word of its own, if the offset is a multiple of the round and no more.
  Polynomial rest = context.locations.of(arrival).offset;
  bool isNewWord = loops.size() == 1 &&
                   rest.erase({context.graph.terms.make(Op::Iteration, loops[0])}) > 0 &&
                   !context.values.has(rest.toTerm(context.graph.terms),
                                       analysis::Divergent | analysis::ByIteration);
  return !isNewWord && context.flow.leads(write, write, [&](EventId id) {
    return context[id].isBlockBarrier() || (id == read && search.signals.find(id)->waits() &&
                                            context[id].address == arrival.address);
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

/// A count in the sample launch, in a loop's first round. Nothing if it hangs on more, or rounds a
/// size that is not fixed.
std::optional<int64_t> inSample(AnalysisContext &context, const Polynomial &count, unsigned entry) {
  TermId term = count.toTerm(context.graph.terms);
  Evaluator evaluator(context.graph.terms, term);
  bool isProduct = llvm::all_of(
      count.atoms(), [&](TermId atom) { return llvm::is_contained(evaluator.leaves(), atom); });
  bool isKnown = true;
  evaluator.run([&](const Term &leaf) -> int64_t {
    bool isSize = leaf.op == Op::BlockSize || leaf.op == Op::GridSize;
    isKnown &= isSize ? isProduct || context.shapes.of(entry).extentOf(leaf).isExact
                      : leaf.op == Op::Iteration;
    return isSize ? sampleOf(context, leaf, entry) : 0;
  });
  return isKnown ? std::optional(evaluator[term]) : std::nullopt;
}

/// The most that an arrival adds to one word, in the sample launch.
std::optional<int64_t> totalOf(AnalysisContext &context, const Event &arrival) {
  int64_t step = stepOf(arrival, context.graph.terms).value_or(0);
  const analysis::Location &word = context.locations.of(arrival);
  std::vector<int64_t> words =
      context.threads.evaluate(word.offset.toTerm(context.graph.terms), arrival.entry, /*guess=*/1);
  if (step <= 0 || words.empty())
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
               context.threads.evaluate(test.a, arrival.entry, /*guess=*/0);
           return !numbers.empty() && *llvm::min_element(numbers) >= 0 &&
                  std::set(numbers.begin(), numbers.end()).size() == numbers.size();
         });
}

} // namespace

bool isCountedInFull(Search &search, const Passage &passage) {
  AnalysisContext &context = search.context;
  EventId read = passage.hearer.signal;
  const Event &own = context[passage.writer.signal];
  int64_t total = 0;
  for (EventId write : passage.writes) {
    std::optional<int64_t> part = totalOf(context, context[write]);
    if (!part || context[write].entry != own.entry || mayArriveAgain(search, write, read))
      return false;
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
    if (inSample(context, *least, context[read].entry) < total &&
        !(passage.writes.size() == 1 && passage.writer.isSure &&
          arrivesBelow(context, own, *least)))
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

std::optional<int64_t> stepOf(const Event &update, const Terms &terms) {
  if (!update.writes || !counts(update.rmw))
    return std::nullopt;
  std::optional<int64_t> step = update.rmw == RmwKind::Wrap ? 1 : terms.constantOf(update.value);
  return step && update.rmw == RmwKind::Subtract ? -*step : step;
}

} // namespace fencelint::ordering
