#include "checks/rules/ordering/Passages.h"

#include "checks/rules/ordering/Arrivals.h"
#include "checks/rules/ordering/EarlyLeavers.h"
#include "checks/rules/ordering/Locks.h"
#include "checks/rules/ordering/OtherBlocks.h"
#include "checks/rules/ordering/UnknownThreads.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace fencelint::ordering {

using handoff::Side;

void Passages::forget() {
  parties.forget();
  hidesData.clear();
  blockRaces.clear();
  obstacles.clear();
}

const std::vector<BlockRace> &Passages::blockRacesIn(unsigned entry) {
  auto [races, isNew] = blockRaces.try_emplace(entry);
  if (isNew)
    races->second = findBlockRaces(search, parties, entry);
  return races->second;
}

std::optional<EventId> Passages::obstacleIn(unsigned entry) {
  auto [found, isNew] = obstacles.try_emplace(entry);
  std::optional<EventId> &obstacle = found->second;
  if (!isNew)
    return obstacle;
  obstacle = findStepOfUnknownThreads(context, entry);
  if (!obstacle)
    obstacle = parties.staggeredBarrierIn(entry);
  if (!obstacle)
    obstacle = findMissedBarrier(context, entry);
  return obstacle;
}

const End &Passages::endOf(EventId payload, EventId signal, Side side) {
  if (side == Side::Release)
    return parties.writer(payload, signal);
  const handoff::Signal &read = *search.signals.find(signal);
  return parties.reader(
      payload, signal,
      (read.waits() ? search.signals.gateAfter(read) : links.gateOf(signal, payload)).condition);
}

Coverage Passages::judge(EventId before, llvm::ArrayRef<Link> chain, EventId after) {
  auto relays = llvm::zip(chain, chain.drop_front());
  if (llvm::any_of(relays, [&](auto relay) {
        auto [in, out] = relay;
        return !context.flow.leads(in.read, out.write) &&
               !context.threads.areByOtherThreads(context[in.read], context[out.write]);
      }))
    return Coverage::Idle;
  const Link &first = chain.front();
  llvm::SmallVector<EventId> writes =
      llvm::map_to_vector(links.through(first.read, Side::Acquire), std::mem_fn(&Link::write));
  Passage passage{endOf(before, first.write, Side::Release),
                  endOf(chain.size() == 1 ? after : chain[1].write, first.read, Side::Acquire),
                  endOf(after, chain.back().read, Side::Acquire), writes};
  if (mayLeaveBlockOut(search, passage) || mayOutlastLock(search, passage))
    return Coverage::Broken;
  // A thread passes on only what it has seen itself, unless a barrier brings it the others' news.
  bool passesOn = true;
  for (auto [in, out] : relays) {
    const End &end = endOf(out.write, in.read, Side::Acquire);
    if (end.party == Party::None)
      return Coverage::Broken;
    passesOn &= end.isSure && !hasOwnWord(search, parties, end);
  }
  Coverage failure = chain.size() > 1 ? Coverage::Partial : Coverage::Broken;
  if (passage.writer.party == Party::None || passage.reader.party == Party::None)
    return failure;
  if (!passesOn || !hearsFromEachParty(search, parties, passage))
    return needsNoProof(passage) ? Coverage::Needless : failure;
  return chain.size() == 1 && servesEveryReader(passage) ? Coverage::Whole : Coverage::Taken;
}

/// Whether every thread that comes to a writer's data does so by that writer's own word.
bool Passages::servesEveryReader(const Passage &passage) {
  const End &writer = passage.writer;
  const End &reader = passage.reader;
  return !(parties.actsAsOne(writer) && parties.actsAsOne(reader)) &&
         (context.values.flowsFrom(context[reader.payload].address, reader.signal) ||
          !context.conflicts.mayMeetUnderOtherWords(writer.payload, reader.payload, writer.signal,
                                                    reader.signal));
}

Way Passages::wayOf(EventId before, const Link &link, EventId after) {
  const End &writer = endOf(before, link.write, Side::Release);
  const End &reader = endOf(after, link.read, Side::Acquire);
  return {before,
          link.write,
          link.read,
          after,
          std::max(writer.party, reader.party),
          isLock(search, parties, {writer, reader, reader})};
}

/// Two accesses may get their fences and yet be no hand-off: stores that each seem to be to its
/// thread's own place, or a read and a store that the same link orders the other way round.
bool Passages::needsNoProof(const Passage &passage) {
  auto [before, after] = std::pair(passage.writer.payload, passage.reader.payload);
  if (before == after && !context[before].reads && !context.conflicts.mayMeet(before, after))
    return true;
  // In a loop, the way round also leads from one role's code to another's.
  auto isOfRole = [&](EventId access, EventId signal) {
    auto [a, b] = std::pair(context[access].guard, context[signal].guard);
    return llvm::is_contained({a, b}, context.graph.terms.commonGuard(a, b));
  };
  // With rounds, the next one's store does have to wait for the read.
  const Event &write = context[passage.writer.signal];
  bool isSetOnce = parties.actsAsOne(passage.writer) ||
                   (!counts(write.rmw) && context.graph.terms.constantOf(write.value)) ||
                   !context.flow.leads(passage.writer.signal, passage.writer.signal);
  return !context[before].writes && passage.writer.party == Party::Thread && isSetOnce &&
         isOfRole(after, passage.writer.signal) && isOfRole(before, passage.reader.signal) &&
         llvm::is_contained(payloads.beyond(passage.writer.signal, Side::Release), after) &&
         llvm::is_contained(payloads.beyond(passage.reader.signal, Side::Acquire), before) &&
         (parties.actsAsOne(passage.writer) ||
          parties.writer(after, passage.writer.signal).party == Party::Thread);
}

bool Passages::mayHideData(EventId signal, Side side) {
  auto [entry, isNew] = hidesData.try_emplace({signal, side});
  bool &found = entry->second;
  if (!isNew)
    return found;
  constexpr uint8_t joined = 1;
  context.flow.search({signal}, towardsPayload(side), [&](analysis::Step &step) {
    const Event &event = context[step.event];
    found |= event.isUnseen() &&
             ((event.mode == AccessMode::ReadOnlyCache && side == Side::Acquire) ||
              (step.marks != joined && !endOf(step.event, signal, side).isOrdered()));
    step.marks |= event.isBlockBarrier() ? joined : 0;
    return !found;
  });
  EventRange events = context.graph.entries[context[signal].entry].events;
  found |= llvm::any_of(llvm::seq(events.first, events.last), [&](EventId id) {
    return context[id].kind == Event::Kind::AsyncIssue ||
           (context[id].isUnseen() && payloads.mayStandFor(signal, side, id));
  });
  return found;
}

/// A fence that is added goes beside the signal's statement. One that is there has to come before
/// any call into a library, such as `std::fill`, on every path.
bool Passages::mayHideHostData(EventId signal, Side side, EventId peer, bool getsFence) {
  if (!context.isHosts(signal) || handoff::orders(context[signal], side) ||
      payloads.beyond(peer, handoff::opposite(side)).empty())
    return false;
  bool isFenced = getsFence;
  bool isUsedFirst = false;
  context.flow.search({signal}, towardsPayload(side), [&](const analysis::Step &step) {
    const Event &event = context[step.event];
    if (getsFence &&
        !context.graph.statements[context[signal].statement].events.contains(step.event))
      return false;
    bool isFence = event.kind == Event::Kind::Fence && handoff::orders(event, side);
    isFenced |= isFence;
    bool isData = !getsFence && payloads.isData(step.event, signal) &&
                  event.address != context[signal].address &&
                  !context.values.flowsFrom(context[signal].address, step.event);
    isUsedFirst |= isData || event.kind == Event::Kind::HostCall ||
                   event.kind == Event::Kind::Unknown ||
                   (event.kind == Event::Kind::Launch && side == Side::Acquire);
    return !isFence && event.kind != Event::Kind::Launch && event.kind != Event::Kind::HostWait;
  });
  return !isFenced || isUsedFirst;
}

} // namespace fencelint::ordering
