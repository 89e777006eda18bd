#include "checks/ir/Invariants.h"

#include "checks/core/Assert.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::inline ir {
namespace {

void assertEvent(const EventGraph &graph, EventId id) {
  const Event &event = graph.events[id];
  EventRange entry = graph.entries[event.entry].events;
  FENCELINT_ASSERT(entry.contains(id), "an event lies within its entry point");
  FENCELINT_ASSERT(event.loop < 0 || graph.loops[event.loop].events.contains(id),
                   "an event lies within its loop");
  for (EventId from : event.predecessors) {
    FENCELINT_ASSERT(entry.contains(from), "no edge leaves an entry point");
    FENCELINT_ASSERT(from < id || (event.loop >= 0 && graph.loops[event.loop].events.first == id),
                     "an edge leads back only to the head of a loop");
  }
  FENCELINT_ASSERT((event.kind == Event::Kind::Access) == (event.reads || event.writes),
                   "accesses, and nothing else, read or write");
  FENCELINT_ASSERT(event.rmw == RmwKind::None || (event.isStrong() && event.writes),
                   "a read-modify-write is a strong write");
  FENCELINT_ASSERT(std::max({event.address, event.value, event.expected, event.source,
                             event.barrier, event.participants, event.guard}) < graph.terms.size(),
                   "an event's terms exist");
  FENCELINT_ASSERT(!event.guard || graph.terms[event.guard].op == Op::Guard,
                   "a guard is a chain of conditions");
}

} // namespace

void assertInvariants(const EventGraph &graph) {
  if (!assertionsAreOn)
    return;
  for (EventId id = 0; id < graph.events.size(); ++id)
    assertEvent(graph, id);
  for (auto [index, loop] : llvm::enumerate(graph.loops))
    FENCELINT_ASSERT(loop.parent < static_cast<int>(index), "outer loops come first");
  for (const Launch &launch : graph.launches)
    FENCELINT_ASSERT(graph.events[launch.event].kind == Event::Kind::Launch,
                     "a launch has its event");
}

} // namespace fencelint::inline ir
