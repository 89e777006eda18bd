#include "checks/proof/Reduction.h"

#include <queue>

namespace fencelint {
namespace {

/// No path to an event passes beyond this one.
EventId lastUseful(const Model &model, EventId to) {
  EventId last = to;
  for (int loop = model[to].loop; loop >= 0; loop = model.graph.loops[loop].parent)
    last = std::max(last, model.graph.loops[loop].events.last);
  return last;
}

std::vector<EventId> cheapestPath(Model &model, EventId from, EventId to,
                                  llvm::function_ref<uint64_t(const Event &)> costOf) {
  using Candidate = std::pair<uint64_t, EventId>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> work;
  llvm::DenseMap<EventId, EventId> cameFrom{{from, from}};
  EventId last = lastUseful(model, to);
  // Costs lie on events and not on edges, so the first way to an event is the cheapest.
  for (work.emplace(0, from); !work.empty() && !cameFrom.contains(to);) {
    auto [cost, event] = work.top();
    work.pop();
    for (EventId next : model.flow.next(event, Direction::Forward))
      if (next <= last && cameFrom.try_emplace(next, event).second)
        work.emplace(cost + costOf(model[next]), next);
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

std::vector<EventId> shortestPath(Model &model, EventId from, EventId to) {
  return cheapestPath(model, from, to, [](const Event &) { return 1; });
}

std::vector<EventId> weakestPath(Model &model, EventId from, EventId to) {
  // Each of these outweighs any number of the next.
  constexpr uint64_t contradiction = 1ULL << 44, unseenCode = 1ULL << 32, ordering = 1ULL << 20;
  Facts facts = model.conditions.facts(model[from].guard);
  facts.merge(model.conditions.facts(model[to].guard));
  if (to < from)
    std::erase_if(facts, [&](auto fact) { return model.values.has(fact.first, ByIteration); });
  return cheapestPath(model, from, to, [&](const Event &event) -> uint64_t {
    if (event.kind == Event::Kind::Assume && model.conditions.contradicts(facts, event.value))
      return contradiction;
    if (event.kind == Event::Kind::Opaque)
      return unseenCode;
    return event.kind == Event::Kind::Barrier || event.acquires || event.releases ? ordering : 1;
  });
}

} // namespace fencelint
