#include "checks/rules/ordering/Payloads.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {

using handoff::Side;

Payloads::Payloads(Search &search, Links &links, const Diagnosis &diagnosis)
    : search(search), context(search.context), links(links) {
  for (const Fault &fault : diagnosis.faults)
    if (!fault.formalOnly && fault.kind->proof == FaultKind::Proof::Race)
      weakAccesses.insert(fault.event);
}

void Payloads::forget() {
  data.clear();
  unseen.clear();
  rivals.clear();
}

bool Payloads::isData(EventId access, EventId signal) {
  const Event &event = context[access];
  if (event.kind != Event::Kind::Access)
    return false;
  // The checks guess which parts of a buffer are its words. Here that takes more than a guess.
  return !context.sharing.mayBeWordOf(access, signal) ||
         (event.address != context[signal].address &&
          !(isOrBecomesStrong(access) && context.conflicts.mayMeet(access, signal)));
}

std::vector<EventId> Payloads::eventsBeyond(EventId signal, Side side,
                                            llvm::function_ref<bool(EventId)> counts) {
  std::vector<EventId> found;
  context.flow.search({signal}, towardsPayload(side), [&](const analysis::Step &step) {
    if (counts(step.event) && (side == Side::Release || links.gateOf(signal, step.event)))
      found.push_back(step.event);
    return true;
  });
  return found;
}

const std::vector<EventId> &Payloads::beyond(EventId signal, Side side) {
  auto [entry, isNew] = data.try_emplace({signal, side});
  std::vector<EventId> &found = entry->second;
  if (!isNew)
    return found;
  found = eventsBeyond(signal, side, [&](EventId id) { return isData(id, signal); });
  EventRange events = context.graph.entries[context[signal].entry].events;
  for (EventId id : llvm::seq(events.first, events.last))
    if (isData(id, signal) && !llvm::is_contained(found, id) && mayStandFor(signal, side, id))
      found.push_back(id);
  return found;
}

const std::vector<EventId> &Payloads::unseenBeyond(EventId signal, Side side) {
  auto [entry, isNew] = unseen.try_emplace({signal, side});
  if (isNew && !context.isHosts(signal))
    entry->second = eventsBeyond(signal, side, [&](EventId id) { return context[id].isUnseen(); });
  return entry->second;
}

const std::vector<EventId> &Payloads::rivalsOf(EventId access) {
  auto [entry, isNew] = rivals.try_emplace(access);
  if (!isNew || context.isHosts(access))
    return entry->second;
  const Event &own = context[access];
  bool runsAlone =
      !context.shapes.mayOverlapItself(own.entry) && !context.sharing.mayBeAcrossDevices(access);
  llvm::copy_if(
      search.aliasesAtOnce(access, own.writes ? analysis::Among::All : analysis::Among::Writes),
      std::back_inserter(entry->second), [&](EventId other) {
        return context.budget.spend() && !context.isHosts(other) &&
               !(isOrBecomesStrong(access) && isOrBecomesStrong(other)) &&
               !(runsAlone && context[other].entry == own.entry &&
                 context.threads.areInOtherGrids(own, context[other])) &&
               context.conflicts.mayMeet(access, other, analysis::Relation::OtherBlock) &&
               !context.flow.areSeparated(access, other, ThreadScope::Cluster);
      });
  return entry->second;
}

bool Payloads::isTooNarrow(EventId access) {
  const Event &own = context[access];
  if (!own.isStrong() || hasFaultOfItsOwn(access) || context.locations.of(own).isShared())
    return false;
  return own.scope == ThreadScope::Block ||
         (own.scope < ThreadScope::System && context.sharing.mayBeAcrossDevices(access));
}

bool Payloads::mayStandFor(EventId signal, Side side, EventId access) {
  if (context.threads.isByAll(context[signal]))
    return false;
  auto [near, far] = inOrder(access, signal, side);
  if (context.flow.leads(near, far))
    return false;
  if (context.flow.leads(far, near) &&
      (side == Side::Acquire || context.values.flowsFrom(context[access].address, signal) ||
       !context.threads.areByOtherThreads(context[access], context[signal]) ||
       !context.flow.leadsUnjoined(far, near)))
    return false;
  // A load after another read of the word belongs to the hand-off's far end. Where each thread acts
  // for itself, so does whatever has a use of the word in its own branch.
  bool isLed = context.threads.isByLeaders(context[signal]);
  auto serves = [&](EventId other) {
    bool isAfterRead = search.signals.find(other) && context.flow.leads(other, access);
    if (isLed)
      return isAfterRead && side == Side::Release && !context[access].writes;
    return other != signal && context.sharing.mayBeWordOf(other, signal) &&
           (isAfterRead || (context[other].writes && context.flow.leads(access, other)));
  };
  return !context.threads.areInOtherBlocks(context[access], context[signal]) &&
         llvm::none_of(context.sharing.aliasesBeside(signal), serves) &&
         context.conflicts.mayShareBlock(access, signal);
}

// Two updates count too, since what the later one returns may be used out of sight.
bool Payloads::mayMeet(EventId before, EventId after, const Link &first) {
  if (context.budget.isSpent() || (!context[before].writes && !context[after].writes))
    return false;
  if (!context.sharing.mayAlias(before, after))
    return context.sharing.mayBeDisguisedAlias(before, after);
  auto meets = [&](analysis::Relation relation) {
    return !context.conflicts.neverMeet(before, after, relation);
  };
  // A later link may take the data out of the first one's block. Another grid, like another GPU's,
  // has blocks of the same numbers.
  bool spansGrids = !context.locations.of(context[first.write]).isShared() &&
                    (context.shapes.mayOverlapItself(context[before].entry) ||
                     context.sharing.mayBeAcrossDevices(first.write));
  if (meets(analysis::Relation::OtherBlock) || (spansGrids && meets(analysis::Relation::OtherGpu)))
    return true;
  // A word for the grid may serve the writer's own block too, where no barrier does.
  return meets(analysis::Relation::SameBlock) &&
         (search.handOffs.spanOf(first.write, first.read).surelyInBlock ||
          !context.flow.leads(before, after) || context.flow.leadsUnjoined(before, after));
}

} // namespace fencelint::ordering
