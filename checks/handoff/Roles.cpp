#include "checks/handoff/Roles.h"

namespace fencelint::handoff {

bool Roles::synchronises(EventId id) {
  const Event &event = context[id];
  return event.kind == Event::Kind::Unknown ||
         (event.waits() && event.scope > ThreadScope::Block) || signals.find(id) ||
         (event.isStrong() && llvm::any_of(context.sharing.aliasesAnywhere(id), [&](EventId other) {
            return signals.find(other) && context.sharing.mayBeWordOf(id, other);
          }));
}

const std::vector<EventId> &Roles::accessesIn(EventId assume, TermId guard) {
  auto [entry, isNew] = byArm.try_emplace(assume);
  std::vector<EventId> &found = entry->second;
  if (!isNew)
    return found;
  analysis::ThreadSet busy;
  context.flow.search({assume}, analysis::Direction::Forward, [&](const analysis::Step &step) {
    const Event &event = context[step.event];
    if (context.graph.terms.commonGuard(event.guard, guard) != guard)
      return false;
    if (synchronises(step.event))
      busy |= context.threads.runnersOf(event).threads;
    else if (event.kind == Event::Kind::Access && !context.locations.of(event).isShared())
      found.push_back(step.event);
    return true;
  });
  std::erase_if(found, [&](EventId id) {
    return context.threads.runnersOf(context[id]).threads.anyCommon(busy);
  });
  return found;
}

const std::vector<EventId> &Roles::accessesBeside(EventId signal) {
  auto [entry, isNew] = bySignal.try_emplace(signal);
  std::vector<EventId> &found = entry->second;
  const Event &own = context[signal];
  if (!isNew || context.isHosts(signal) || context.locations.of(own).isShared() ||
      !context.threads.isByLeaders(own))
    return found;
  if (assumes.empty())
    for (auto [id, event] : llvm::enumerate(context.graph.events))
      if (event.kind == Event::Kind::Assume)
        assumes[event.value].push_back(id);

  Terms &terms = context.graph.terms;
  for (TermId guard = own.guard; guard && context.budget.spend(); guard = terms[guard].a) {
    if (!context.threads.testsIndex(terms[guard].b, own.entry))
      continue;
    TermId otherwise = terms.apply(Op::Not, terms[guard].b);
    const std::vector<EventId> &candidates = assumes[otherwise];
    auto next = llvm::lower_bound(candidates, signal);
    // In a loop, a path leads from one arm to the other in the next round.
    if (next == candidates.begin() || context[next[-1]].entry != own.entry ||
        !context.flow.loopsAround(next[-1]).empty())
      continue;
    for (EventId access : accessesIn(next[-1], terms.guarded(terms[guard].a, otherwise)))
      if (context.budget.spend() && context.threads.barrierBetween(context[access], own) &&
          context.conflicts.mayShareBlock(access, signal))
        found.push_back(access);
  }
  llvm::sort(found);
  return found;
}

} // namespace fencelint::handoff
