#include "checks/rules/ordering/UnknownThreads.h"

#include "checks/analysis/OwnRounds.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {
namespace {

bool goesByOwnRounds(analysis::AnalysisContext &context, const Event &event) {
  auto hides = [&](TermId term) {
    return analysis::hidesOwnRounds(context.graph, context.values, term);
  };
  return hides(event.address) ||
         llvm::any_of(llvm::make_first_range(context.threads.openConditionsOf(event)), hides);
}

/// A single thread may go by its own ticket or poll.
bool isPickedByData(analysis::AnalysisContext &context, const Event &fence) {
  bool isAlone = context.threads.runnersOf(fence).threads.count() == 1;
  return llvm::any_of(llvm::make_first_range(context.threads.openConditionsOf(fence)),
                      [&](TermId test) {
                        return context.values.has(test, analysis::Divergent) &&
                               !context.values.has(test, analysis::ByIteration) &&
                               !(isAlone && context.values.has(test, analysis::ByStrongRead));
                      });
}

} // namespace

std::optional<EventId> findStepOfUnknownThreads(analysis::AnalysisContext &context,
                                                unsigned entry) {
  EventRange events = context.graph.entries[entry].events;
  bool hasBarrier = llvm::any_of(llvm::seq(events.first, events.last),
                                 [&](EventId id) { return context[id].isBlockBarrier(); });
  for (EventId id : llvm::seq(events.first, events.last)) {
    const Event &event = context[id];
    if (event.waits() && event.scope == ThreadScope::Warp && context.shapes.of(entry).isRowGuessed)
      return id;
    bool isFence = event.kind == Event::Kind::Fence;
    if ((isFence || event.isStrong()) && context.budget.spend() &&
        (goesByOwnRounds(context, event) ||
         (isFence && hasBarrier && isPickedByData(context, event))))
      return id;
  }
  return std::nullopt;
}

} // namespace fencelint::ordering
