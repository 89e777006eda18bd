#include "checks/analysis/Flow.h"

#include "llvm/ADT/STLExtras.h"

#include <functional>

namespace fencelint::analysis {
namespace {

/// For one entry point; a few seconds' work.
constexpr size_t stepLimit = 100'000'000;
constexpr size_t visitsPerEntry = 500'000;
constexpr size_t nearestHorizon = 200;

} // namespace

Flow::Flow(const EventGraph &graph) : graph(graph), successors(graph.events.size()) {
  for (EventId event = 0; event < graph.events.size(); ++event)
    for (EventId predecessor : graph.events[event].predecessors)
      successors[predecessor].push_back(event);
  for (const Entry &entry : graph.entries) {
    size_t strong =
        std::count_if(graph.events.begin() + entry.events.first,
                      graph.events.begin() + entry.events.last, std::mem_fn(&Event::isStrong));
    horizons.push_back(std::max(nearestHorizon, visitsPerEntry / (strong + 1)));
  }
  renewBudget();
}

llvm::DenseSet<EventId> Flow::reach(EventId start, Direction direction,
                                    llvm::function_ref<bool(EventId)> stops) {
  llvm::DenseSet<EventId> reached;
  llvm::SmallVector<EventId> work(next(start, direction));
  for (size_t index = 0; index < work.size() && reached.size() < horizon(start) && spend(); ++index)
    if (EventId event = work[index]; reached.insert(event).second && !stops(event))
      llvm::append_range(work, next(event, direction));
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

} // namespace fencelint::analysis
