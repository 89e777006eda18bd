#include "checks/protocols/Flow.h"

namespace fencelint {
namespace {

/// For one entry point; a few seconds' work.
constexpr size_t stepLimit = 100'000'000;

} // namespace

Flow::Flow(const EventGraph &graph) : graph(graph), successors(graph.events.size()) {
  for (EventId event = 0; event < graph.events.size(); ++event)
    for (EventId predecessor : graph.events[event].predecessors)
      successors[predecessor].push_back(event);
  renewBudget();
}

llvm::BitVector Flow::reach(EventId start, Direction direction,
                            llvm::function_ref<bool(EventId)> stops) {
  llvm::BitVector reached(graph.events.size());
  llvm::SmallVector<EventId> work(next(start, direction));
  while (!work.empty() && spend()) {
    EventId event = work.pop_back_val();
    if (reached[event])
      continue;
    reached.set(event);
    if (!stops(event))
      llvm::append_range(work, next(event, direction));
  }
  return reached;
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

bool Flow::spend(size_t steps) {
  stepsLeft -= std::min(steps, stepsLeft);
  return stepsLeft > 0;
}

void Flow::renewBudget() { stepsLeft = stepLimit; }

} // namespace fencelint
