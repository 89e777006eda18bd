#include "checks/rules/ordering/Searches.h"

namespace fencelint::ordering {
namespace {

void examine(Search &search, EventId id) {
  const Event &event = search.context[id];
  if (event.mode == AccessMode::Atomic)
    search.checkScope(id);
  if (event.rmw == RmwKind::CompareAndSwap)
    search.checkRetry(id);
  if (event.writes && event.isStrong())
    search.checkRelease(id);
  else if (event.writes)
    search.checkPlainWrite(id);

  if (const handoff::Signal *signal = search.signals.find(id)) {
    search.checkAcquire(*signal);
    if (!event.isStrong())
      search.checkPoll(*signal);
  } else if (event.reads && !event.isStrong()) {
    search.checkReadOnly(id);
    search.checkPlainRead(id);
  }
}

} // namespace

Diagnosis diagnose(analysis::AnalysisContext &context) {
  const EventGraph &graph = context.graph;
  Search search(context);
  Diagnosis diagnosis{.abandoned = graph.tooLarge};
  bool prepared = context.flow.spend();
  for (const Entry &entry : graph.entries) {
    if (entry.kind == Entry::Kind::Host)
      continue;
    context.flow.renewBudget();
    search.faults.clear();
    for (EventId id = entry.events.first; id < entry.events.last && context.flow.spend(); ++id)
      if (graph.events[id].kind == Event::Kind::Access)
        examine(search, id);
    if (prepared && context.flow.spend())
      llvm::append_range(diagnosis.faults, search.faults);
    else
      diagnosis.abandoned.push_back(entry.function);
  }
  for (const Statement &statement : graph.statements)
    for (TermId guard : {statement.guard, statement.guardAfter})
      if (!context.values.has(guard, analysis::Divergent))
        diagnosis.uniformGuards.insert(guard);
  for (const Loop &loop : graph.loops)
    for (TermId exit : loop.exits)
      if (!context.values.has(exit, analysis::Divergent))
        diagnosis.uniformGuards.insert(exit);
  return diagnosis;
}

} // namespace fencelint::ordering
