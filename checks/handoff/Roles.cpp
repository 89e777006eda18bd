#include "checks/handoff/Roles.h"

namespace fencelint::handoff {

bool Roles::synchronises(EventId id) {
  const Event &event = context[id];
  return event.kind == Event::Kind::Unknown ||
         (event.waits() && event.scope > ThreadScope::Block) || signals.find(id) ||
         (event.isStrong() && signals.isOnSignalsWord(id));
}

EventRange Roles::phaseOf(EventId event) {
  EventRange events = context.graph.entries[context[event].entry].events;
  auto [entry, isNew] = phaseStarts.try_emplace(context[event].entry, 1, events.first);
  std::vector<EventId> &starts = entry->second;
  for (EventId id = events.first; isNew && id < events.last; ++id)
    if (const Event &barrier = context[id];
        barrier.waits() && barrier.scope >= ThreadScope::Block && !barrier.participants &&
        !barrier.address && context.threads.runnersOf(barrier).threads.all())
      starts.push_back(id);
  auto next = llvm::upper_bound(starts, event);
  return {next[-1], next == starts.end() ? events.last : *next};
}

/// Those in a signal's phase that none of its threads runs, and that are to memory or synchronise.
const std::vector<EventId> &Roles::eventsOfOthers(EventId signal) {
  EventRange phase = phaseOf(signal);
  const Event &own = context[signal];
  auto [entry, isNew] = byPhase.try_emplace({phase.first, context.threads.runnersOf(own).threads,
                                             context.threads.knowsRunnersOf(own) ? 0 : own.guard});
  for (EventId id = phase.first; isNew && id < phase.last && context.budget.spend(); ++id)
    if (const Event &event = context[id]; (event.kind == Event::Kind::Access || synchronises(id)) &&
                                          context.threads.areByOtherThreads(event, own))
      entry->second.push_back(id);
  return entry->second;
}

const std::vector<EventId> &Roles::accessesBeside(EventId signal) {
  auto [entry, isNew] = bySignal.try_emplace(signal);
  std::vector<EventId> &found = entry->second;
  const Event &own = context[signal];
  if (!isNew || context.isHosts(signal) || context.locations.of(own).isShared() ||
      !context.threads.isByLeaders(own))
    return found;
  analysis::ThreadSet busy;
  for (EventId id : eventsOfOthers(signal)) {
    const Event &event = context[id];
    if (!context.budget.spend() || context.threads.areInOtherBlocks(event, own))
      continue;
    if (synchronises(id))
      busy |= context.threads.runnersOf(event).threads;
    else if (!context.locations.of(event).isShared())
      found.push_back(id);
  }
  std::erase_if(found, [&](EventId id) {
    return context.threads.runnersOf(context[id]).threads.anyCommon(busy) ||
           !context.conflicts.mayShareBlock(id, signal);
  });
  return found;
}

} // namespace fencelint::handoff
