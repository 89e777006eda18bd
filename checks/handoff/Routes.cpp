// Chooses the path through a hand-off that the memory model is shown.

#include "checks/handoff/Reduction.h"

#include <queue>

namespace fencelint::handoff {
namespace {

/// No path to an event passes beyond this one.
EventId lastUseful(const analysis::AnalysisContext &context, EventId to) {
  EventId last = to;
  for (int loop = context[to].loop; loop >= 0; loop = context.graph.loops[loop].parent)
    last = std::max(last, context.graph.loops[loop].events.last);
  return last;
}

std::vector<EventId> cheapestPath(analysis::AnalysisContext &context, EventId from, EventId to,
                                  llvm::function_ref<uint64_t(const Event &)> costOf) {
  using Candidate = std::pair<uint64_t, EventId>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> work;
  llvm::DenseMap<EventId, EventId> cameFrom{{from, from}};
  EventId last = lastUseful(context, to);
  // Costs lie on events and not on edges, so the first way to an event is the cheapest.
  for (work.emplace(0, from); !work.empty() && !cameFrom.contains(to);) {
    auto [cost, event] = work.top();
    work.pop();
    for (EventId next : context.flow.next(event, analysis::Direction::Forward))
      if (next <= last && cameFrom.try_emplace(next, event).second)
        work.emplace(cost + costOf(context[next]), next);
  }
  if (!cameFrom.contains(to))
    return {};
  std::vector<EventId> path{to};
  while (path.back() != from)
    path.push_back(cameFrom.at(path.back()));
  std::ranges::reverse(path);
  return path;
}

} // namespace

std::vector<EventId> shortestPath(analysis::AnalysisContext &context, EventId from, EventId to) {
  return cheapestPath(context, from, to, [](const Event &) { return 1; });
}

std::vector<EventId> weakestPath(analysis::AnalysisContext &context, EventId from, EventId to) {
  // Each of these outweighs any number of the next.
  constexpr uint64_t contradiction = 1ULL << 44, unseenCode = 1ULL << 32, ordering = 1ULL << 20;
  analysis::Facts facts = context.conditions.facts(context[from].guard);
  facts.merge(context.conditions.facts(context[to].guard));
  if (to < from)
    std::erase_if(facts,
                  [&](auto fact) { return context.values.has(fact.first, analysis::ByIteration); });
  return cheapestPath(context, from, to, [&](const Event &event) -> uint64_t {
    if (event.kind == Event::Kind::Assume && context.conditions.contradicts(facts, event.value))
      return contradiction;
    if (event.kind == Event::Kind::Opaque)
      return unseenCode;
    return event.kind == Event::Kind::Barrier || event.acquires || event.releases ? ordering : 1;
  });
}

} // namespace fencelint::handoff
