#include "checks/protocols/Searches.h"

namespace fencelint {
namespace {

void examine(Search &search, EventId id) {
  const Event &event = search.model[id];
  if (event.strength == Strength::Atomic)
    search.checkScope(id);
  if (event.change == Change::CompareAndSwap)
    search.checkRetry(id);
  if (event.writes && event.isStrong())
    search.checkRelease(id);
  else if (event.writes)
    search.checkPlainWrite(id);

  if (const Signal *signal = search.signals.find(id)) {
    search.checkAcquire(*signal);
    if (!event.isStrong())
      search.checkPoll(*signal);
  } else if (event.reads && !event.isStrong()) {
    search.checkReadOnly(id);
    search.checkPlainRead(id);
  }
}

} // namespace

Diagnosis diagnose(EventGraph &graph) {
  Search search(graph);
  Diagnosis diagnosis{.abandoned = graph.tooLarge};
  bool prepared = search.model.flow.spend();
  for (const Entry &entry : graph.entries) {
    if (entry.kind == Entry::Kind::Host)
      continue;
    search.model.flow.renewBudget();
    search.faults.clear();
    for (EventId id = entry.events.first; id < entry.events.last && search.model.flow.spend(); ++id)
      if (graph.events[id].kind == Event::Kind::Access)
        examine(search, id);
    if (prepared && search.model.flow.spend())
      llvm::append_range(diagnosis.faults, search.faults);
    else
      diagnosis.abandoned.push_back(entry.function);
  }
  for (const Statement &statement : graph.statements)
    for (TermId guard : {statement.guard, statement.guardAfter})
      if (!search.model.values.has(guard, Divergent))
        diagnosis.uniformGuards.insert(guard);
  for (const Loop &loop : graph.loops)
    for (TermId exit : loop.exits)
      if (!search.model.values.has(exit, Divergent))
        diagnosis.uniformGuards.insert(exit);
  return diagnosis;
}

} // namespace fencelint
