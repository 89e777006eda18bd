#include "checks/rules/ordering/Pairings.h"

namespace fencelint::ordering {

using handoff::Side;

Pairings::Pairings(Search &search, Links &links, const Diagnosis &diagnosis)
    : context(search.context), links(links) {
  for (const Fault &fault : diagnosis.faults) {
    if (fault.formalOnly || fault.kind->proof != FaultKind::Proof::HandOff)
      continue;
    if (fault.unfenced)
      unfenced.emplace(fault.event, fault.side);
    if (fault.unjoined)
      unjoined.emplace(fault.event, fault.side);
  }
}

/// A fence that is yet to be added is paired, and `seq_cst` if its peer needs that.
Pairings::Fences Pairings::fencesBeside(EventId signal, Side side, ThreadScope scope) {
  if (getsFence(signal, side))
    return {};
  if (handoff::orders(context[signal], side))
    return {.areSequential = false};
  auto [entry, isNew] = knownFences.try_emplace({signal, side, scope});
  Fences &fences = entry->second;
  if (!isNew)
    return fences;
  // A barrier that is yet to be added goes beside the branch that picks the signal's thread.
  bool isParted = getsBarrier(signal, side);
  context.flow.search({signal}, towardsPayload(side), [&](analysis::Step &step) {
    const Event &event = context[step.event];
    bool isFence =
        event.kind == Event::Kind::Fence && event.scope >= scope && handoff::orders(event, side);
    fences.isUnpaired |=
        isFence &&
        (step.marks != 0 || (isParted && context.threads.runnersOf(event).threads !=
                                             context.threads.runnersOf(context[signal]).threads));
    fences.areSequential &= !isFence || event.isSequential;
    step.marks |= event.arrives() || event.waits() ? 1 : 0;
    // Within a block, its barrier does all that a fence beyond it could.
    return !isFence && (scope > ThreadScope::Block || !event.isBlockBarrier());
  });
  return fences;
}

/// Whether a fence is beyond a barrier, and lacks the total order that would make up for that.
bool Pairings::hasIdleFence(const Link &link, Side side, ThreadScope scope) {
  Side far = handoff::opposite(side);
  Fences own = fencesBeside(link.endOn(side), side, scope);
  return own.isUnpaired &&
         !(own.areSequential && fencesBeside(link.endOn(far), far, scope).areSequential);
}

bool Pairings::hasUnpairedPeer(const Fault &fault) {
  Side far = handoff::opposite(fault.side);
  return llvm::any_of(links.through(fault.event, fault.side), [&](const Link &link) {
    return fencesBeside(link.endOn(far), far, fault.scope).isUnpaired;
  });
}

} // namespace fencelint::ordering
