#include "checks/analysis/Flow.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include <queue>

namespace fencelint::analysis {
namespace {

uint64_t keyOf(Step step) { return uint64_t{step.marks} << 32 | step.event; }

} // namespace

Flow::Flow(const EventGraph &graph, Budget &budget)
    : graph(graph), budget(budget), successors(graph.events.size()) {
  for (EventId event = 0; event < graph.events.size(); ++event)
    for (EventId predecessor : graph.events[event].predecessors)
      successors[predecessor].push_back(event);
}

bool Flow::Search::proceed() {
  if (work.empty() || !flow.budget.spend(4))
    return false;
  Step from = work.front();
  work.pop_front();
  for (EventId next : flow.next(from.event, direction))
    if (Step step{next, from.marks}; seen.insert(keyOf(step)).second && advance(step))
      work.push_back(step);
  return true;
}

bool Flow::Search::reaches(EventId event) {
  while (!seen.contains(keyOf({event})))
    if (!proceed())
      return false;
  return true;
}

void Flow::search(Step start, Direction direction, llvm::function_ref<bool(Step &)> advance) {
  for (Search search(*this, start, direction, advance); search.proceed();) {
  }
}

bool Flow::leads(EventId from, EventId to, llvm::function_ref<bool(EventId)> stops) {
  EventId last = lastBefore(to);
  return mayLead(from, to) && Search(*this, {from}, Direction::Forward, [&](const Step &step) {
                                return step.event <= last && !stops(step.event);
                              }).reaches(to);
}

EventId Flow::lastBefore(EventId event) const {
  EventId last = event;
  for (int loop = graph.events[event].loop; loop >= 0; loop = graph.loops[loop].parent)
    last = graph.loops[loop].events.last - 1;
  return last;
}

bool Flow::areSeparated(EventId a, EventId b, ThreadScope scope) {
  auto isOpen = [&](llvm::function_ref<bool(EventId)> stops) {
    return (mayLead(a, b) && leads(a, b, stops)) || (mayLead(b, a) && leads(b, a, stops));
  };
  return !isOpen([&](EventId id) {
    return graph.events[id].waits() && graph.events[id].scope >= scope;
  }) && isOpen([](EventId) { return false; });
}

std::vector<EventId> Flow::cheapestPath(EventId from, EventId to,
                                        llvm::function_ref<uint64_t(const Event &)> costOf) const {
  using Candidate = std::pair<uint64_t, EventId>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> work;
  llvm::DenseMap<EventId, EventId> cameFrom{{from, from}};
  EventId last = lastBefore(to);
  // Costs lie on events and not on edges, so the first way to an event is the cheapest.
  for (work.emplace(0, from); !work.empty() && !cameFrom.contains(to);) {
    auto [cost, event] = work.top();
    work.pop();
    for (EventId next : successors[event])
      if (next <= last && cameFrom.try_emplace(next, event).second)
        work.emplace(cost + costOf(graph.events[next]), next);
  }
  if (!cameFrom.contains(to))
    return {};
  std::vector<EventId> path{to};
  while (path.back() != from)
    path.push_back(cameFrom.at(path.back()));
  std::ranges::reverse(path);
  return path;
}

llvm::SmallVector<int, 4> Flow::loopsAround(EventId event) const {
  llvm::SmallVector<int, 4> loops;
  for (int loop = graph.events[event].loop; loop >= 0; loop = graph.loops[loop].parent) {
    EventId head = graph.loops[loop].events.first;
    if (llvm::any_of(graph.events[head].predecessors, [&](EventId from) { return from >= head; }))
      loops.push_back(loop);
  }
  return loops;
}

} // namespace fencelint::analysis
