#include "checks/handoff/Reduction.h"

#include "checks/handoff/HandOffSlice.h"
#include "checks/handoff/Verdicts.h"

namespace fencelint::handoff {
namespace {

/// A side may be one thread's, or two threads' that any of its barriers joins.
std::set<std::optional<ThreadScope>> castsOf(const ThreadSlice &threadSlice) {
  std::set<std::optional<ThreadScope>> casts{std::nullopt};
  for (const Action &action : threadSlice.actions)
    if (action.event.kind == Event::Kind::Barrier)
      casts.insert(action.event.scope);
  return casts;
}

/// The outcomes of `own`, cut down to memory and the reads that `other` has too.
std::optional<std::set<std::vector<int64_t>>> comparableOutcomes(const Reduced &own,
                                                                 const Reduced &other) {
  const auto &outcomes = outcomesOf(own.program);
  if (!outcomes)
    return std::nullopt;
  std::set<std::vector<int64_t>> comparable;
  for (const ptx::Outcome &outcome : *outcomes) {
    std::vector<int64_t> values = outcome.memory;
    for (auto [action, result] : own.results)
      if (other.results.contains(action))
        values.push_back(outcome.registers[result.thread][result.index]);
    comparable.insert(std::move(values));
  }
  return comparable;
}

Proof compare(const Reduced &original, const Reduced &amended) {
  auto before = comparableOutcomes(original, amended);
  auto after = comparableOutcomes(amended, original);
  if (!before || !after)
    return Proof::TooLarge;
  // A program that cannot end would add no outcome, and prove nothing.
  return !after->empty() && std::ranges::includes(*before, *after) ? Proof::Holds : Proof::Fails;
}

} // namespace

Proof addsNoOutcome(analysis::AnalysisContext &context, const Route &route,
                    const GraphEdit &graphEdit) {
  if (route.writer.empty() || route.reader.empty())
    return Proof::Fails;
  Versions writer = unfold(context, route.writer, route.writer.back(), graphEdit);
  Versions reader = unfold(context, route.reader, route.reader.front(), graphEdit);
  HandOffSlice original{writer.original, reader.original, route.span};
  HandOffSlice amended{writer.amended, reader.amended, route.span};
  for (std::optional<ThreadScope> writers : castsOf(writer.original))
    for (std::optional<ThreadScope> readers : castsOf(reader.original)) {
      original.writer.apart = amended.writer.apart = writers;
      original.reader.apart = amended.reader.apart = readers;
      if (Proof proof = compare(reduce(context, original), reduce(context, amended));
          proof != Proof::Holds)
        return proof;
    }
  return Proof::Holds;
}

} // namespace fencelint::handoff
