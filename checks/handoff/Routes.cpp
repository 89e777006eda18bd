

#include "checks/handoff/Routes.h"

namespace fencelint::handoff {

std::vector<EventId> weakestPath(analysis::AnalysisContext &context, EventId from, EventId to) {
  // Each of these outweighs any number of the next.
  constexpr uint64_t contradiction = 1ULL << 44, unseenCode = 1ULL << 32, ordering = 1ULL << 20;
  analysis::Facts facts = context.conditions.facts(context[from].guard);
  facts.merge(context.conditions.facts(context[to].guard));
  if (to < from)
    std::erase_if(facts,
                  [&](auto fact) { return context.values.has(fact.first, analysis::ByIteration); });
  return context.flow.cheapestPath(from, to, [&](const Event &event) -> uint64_t {
    if (event.kind == Event::Kind::Assume && context.conditions.contradicts(facts, event.value))
      return contradiction;
    if (event.kind == Event::Kind::Unknown)
      return unseenCode;
    return event.arrives() || event.waits() || event.acquires || event.releases ? ordering : 1;
  });
}

} // namespace fencelint::handoff
