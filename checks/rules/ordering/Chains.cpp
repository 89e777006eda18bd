#include "checks/rules/ordering/Chains.h"

#include "checks/rules/ordering/Clashes.h"
#include "checks/rules/ordering/HiddenWaits.h"
#include "checks/rules/ordering/StaleRounds.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {

using handoff::Side;

namespace {

/// No link joins a word in shared memory to the pointer by which another block reaches it.
bool mayBeUsedAcrossCluster(analysis::AnalysisContext &context, EventId word) {
  EventRange events = context.graph.entries[context[word].entry].events;
  bool isShared = context.locations.of(context[word]).isShared();
  return context.budget.spend(events.last - events.first) &&
         llvm::any_of(llvm::seq(events.first, events.last), [&](EventId id) {
           return context[id].isStrong() &&
                  context.locations.of(context[id]).isShared() != isShared &&
                  context.sharing.mayBeDisguisedAlias(id, word);
         });
}

/// It may be a part of the protocol, and no link leads to it.
bool hasHiddenWait(analysis::AnalysisContext &context, unsigned entry) {
  EventRange events = context.graph.entries[entry].events;
  return llvm::any_of(llvm::seq(events.first, events.last),
                      [&](EventId id) { return mayWaitThroughMemory(context, id); });
}

/// Whether a kernel in a stream only copies a word, for one behind it to go by.
bool mayTellLaterKernels(Search &search, EventId access) {
  const Event &event = search.context[access];
  return !event.writes && !search.signals.find(access) && search.context.values.isUsed(access) &&
         search.context.shapes.mayOverlapItself(event.entry) &&
         llvm::none_of(search.context.sharing.aliasesBeside(access),
                       [&](EventId id) { return search.signals.find(id); });
}

/// A peer in another kernel passes data on to its neighbours in a stream, and one on the host to
/// code that leaves no events. So any access may be data.
bool areOutsiders(analysis::AnalysisContext &context, EventId signal, EventId peer) {
  return context[signal].entry != context[peer].entry || context.sharing.mayBeAcrossDevices(signal);
}

bool mayJoinLaunches(analysis::AnalysisContext &context, const Link &link) {
  return areOutsiders(context, link.write, link.read) ||
         (context.shapes.mayOverlapItself(context[link.write].entry) &&
          !context.locations.of(context[link.write]).isShared());
}

} // namespace

Chains::Chains(Search &search, const Diagnosis &diagnosis)
    : search(search), context(search.context), links(search), payloads(search, links, diagnosis),
      passages(search, links, payloads, diagnosis), bypasses(search, links, payloads),
      pairings(search, links, diagnosis), strangers(context) {}

const Chains::Protocol &Chains::protocolAt(EventId access) {
  // Its aliases would not be found.
  static const Protocol unknown{.isTooLarge = true};
  if (context.budget.isSpent())
    return unknown;
  std::vector<EventId> word = search.aliasesAtOnce(access);
  llvm::sort(word);
  auto [entry, isNew] = protocols.try_emplace(std::move(word));
  Protocol &protocol = entry->second;
  if (isNew)
    protocol.unexplored = {access};
  // With a spent budget there is no repair. Another function would only spend its own as well.
  if (protocol.isTooLarge)
    context.budget.spend(SIZE_MAX);
  while (!protocol.unexplored.empty() && context.budget.spend()) {
    EventId next = protocol.unexplored.back();
    protocol.unexplored.pop_back();
    if (!protocol.accesses.contains(next))
      addWord(next, protocol);
  }
  if (isNew) {
    addBlockRaces(protocol);
    protocol.isIncomplete |= llvm::any_of(
        protocol.entries, [&](unsigned kernel) { return hasHiddenWait(context, kernel); });
  }
  for (auto accesses : std::exchange(protocol.doubtful, {}))
    if (!protocol.proved.contains(accesses))
      protocol.leftOut = accesses.first;
  for (EventId store : std::exchange(protocol.unjoined, {}))
    if (auto link = protocol.linked.lower_bound({store, 0});
        link == protocol.linked.end() || link->first != store)
      protocol.leftOut = store;
  // Only a wait shows that two kernels do run at once.
  bool waits = llvm::any_of(
      protocol.rivals.empty() ? llvm::ArrayRef<EventId>() : protocol.accesses.getArrayRef(),
      [&](EventId id) { return search.signals.find(id) && search.signals.find(id)->waits(); });
  for (auto accesses : std::exchange(protocol.rivals, {}))
    if (unsigned other = context[accesses.second].entry;
        !protocol.linked.contains(accesses) &&
        (other == context[accesses.first].entry || (waits && protocol.entries.contains(other))))
      protocol.stray = accesses.second;
  protocol.isTooLarge |= isNew && context.budget.isSpent();
  if (context.budget.isSpent()) {
    payloads.forget();
    passages.forget();
    bypasses.forget();
    pairings.forget();
  }
  return protocol;
}

void Chains::addWord(EventId member, Protocol &protocol) {
  std::vector<EventId> aliases = search.aliasesAtOnce(member);
  // The host's accesses are aliases of a kernel's, and not of each other.
  if (context.isHosts(member)) {
    llvm::append_range(protocol.unexplored, aliases);
    return;
  }
  auto synchronises = [&](EventId id) { return context[id].isStrong() || search.signals.find(id); };
  if (llvm::none_of(aliases, synchronises))
    return;
  protocol.isIncomplete |= mayBeUsedAcrossCluster(context, member);
  for (EventId alias : aliases) {
    bool isWord = context.sharing.mayBeWordOf(alias, member);
    // What is taken for data in the word's buffer may yet be the word.
    protocol.isIncomplete |= !isWord && context[alias].isStrong() && context[member].isStrong() &&
                             !context.conflicts.neverMeet(alias, member);
    if (!isWord || !protocol.accesses.insert(alias))
      continue;
    if (synchronises(alias)) {
      protocol.entries.insert(context[alias].entry);
      if (!protocol.stranger)
        protocol.stranger = mayTellLaterKernels(search, alias) ? alias : strangers.findTo(alias);
    }
    llvm::append_range(protocol.unexplored, context.values.sources(context[alias].guard));
    if (std::optional<EventId> wait = links.waitSavedBy(alias))
      protocol.unexplored.push_back(*wait);
    for (const Link &link : links.through(alias, Side::Acquire)) {
      protocol.hasMixedSizes |= context[link.write].size != context[link.read].size;
      addGapsAround(link, protocol);
    }
  }
}

void Chains::addGapsAround(const Link &own, Protocol &protocol) {
  std::set<EventId> carried;
  std::vector<Link> earlier = links.beyond(own, Side::Release);
  std::vector<Link> later = links.beyond(own, Side::Acquire);
  protocol.isIncomplete |=
      bypasses.entersWord(own.write) || llvm::any_of(earlier, [&](const Link &first) {
        return bypasses.leavesWord(own.write, first.write);
      });
  for (Side side : {Side::Release, Side::Acquire})
    protocol.isIncomplete |=
        passages.mayHideHostData(own.endOn(side), side, own.endOn(handoff::opposite(side)),
                                 pairings.getsFence(own.endOn(side), side));
  if (mayJoinLaunches(context, own))
    requireForNeighbours(own, protocol);
  for (const Link &first : earlier)
    for (const Link &last : later) {
      const std::vector<EventId> &sent = payloads.beyond(first.write, Side::Release);
      const std::vector<EventId> &received = payloads.beyond(last.read, Side::Acquire);
      if (!context.budget.spend(1 + 8 * sent.size() * received.size()))
        return;
      std::vector<Link> chain = Links::chainOf(first, earlier, last, later);
      bool carries = areOutsiders(context, first.write, last.read) ||
                     !payloads.unseenBeyond(first.write, Side::Release).empty() ||
                     !payloads.unseenBeyond(last.read, Side::Acquire).empty();
      for (EventId before : sent)
        for (EventId after : received)
          if (payloads.mayMeet(before, after, first)) {
            carries = true;
            carried.insert({before, after});
            addData(before, chain, after, protocol);
          }
      if (carries)
        addCarrier(chain, protocol);
    }
  for (EventId access : carried)
    llvm::copy_if(
        context.values.sources(context[access].guard), std::back_inserter(protocol.unexplored),
        [&](EventId read) { return !carried.contains(read) || search.signals.find(read); });
}

void Chains::addData(EventId before, llvm::ArrayRef<Link> chain, EventId after,
                     Protocol &protocol) {
  protocol.payload.insert(after);
  addWaitsAround(chain.back().read, after, protocol);
  addWaitsBefore(before, protocol);
  addWaitsBefore(chain.back().read, protocol);
  if (!protocol.stray)
    protocol.stray = bypasses.racingLook(chain.back().read, after);
  for (EventId end : {before, after})
    if (payloads.isTooNarrow(end))
      protocol.stray = end;
  require(chain.front(), Side::Release, before, protocol);
  require(chain.back(), Side::Acquire, after, protocol);
  Coverage coverage = passages.judge(before, chain, after);
  protocol.note(before, after, coverage);
  if (chain.size() == 1 && (coverage == Coverage::Whole || coverage == Coverage::Taken))
    protocol.direct[{before, after}].insert(passages.wayOf(before, chain.front(), after));
}

/// What a chain needs if it carries any data at all.
void Chains::addCarrier(llvm::ArrayRef<Link> chain, Protocol &protocol) {
  const Link &first = chain.front();
  const Link &last = chain.back();
  protocol.entries.insert(context[first.write].entry);
  requireRelays(chain, protocol);
  for (const Link &link : chain)
    addEnds(link, protocol);
  addRivals(first, Side::Release, protocol);
  addRivals(last, Side::Acquire, protocol);
  addHiddenData(first, Side::Release, last.read, protocol);
  addHiddenData(last, Side::Acquire, first.write, protocol);
  llvm::append_values(protocol.unexplored, first.read, last.read);
}

void Chains::Protocol::note(EventId before, EventId after, Coverage coverage) {
  std::pair ends(before, after);
  if (coverage != Coverage::Idle)
    linked.insert({ends, {after, before}});
  if (coverage == Coverage::Broken)
    leftOut = before;
  else if (coverage == Coverage::Partial)
    doubtful.insert(ends);
  else if (coverage == Coverage::Whole || coverage == Coverage::Needless)
    proved.insert(ends);
}

/// Who else comes to one side's data is a matter of the protocol's logic, if it is on that side
/// too. Any other needs a chain, which may run through another word.
void Chains::addRivals(const Link &link, Side side, Protocol &protocol) {
  EventId signal = link.endOn(side);
  Side far = handoff::opposite(side);
  std::set<EventId> onThisSide;
  for (const Link &fellow : links.through(link.endOn(far), far))
    for (EventId access : payloads.beyond(fellow.endOn(side), side))
      if (context.budget.spend())
        onThisSide.insert(access);
  for (EventId access : payloads.beyond(signal, side))
    for (EventId rival : payloads.rivalsOf(access)) {
      if (!context.budget.spend() || onThisSide.contains(rival) ||
          !payloads.isData(rival, signal) || protocol.linked.contains({access, rival}) ||
          !protocol.rivals.emplace(access, rival).second)
        continue;
      for (EventId end : {access, rival})
        for (const handoff::Signal &read :
             search.signals.in(context.graph.entries[context[end].entry].events))
          if (context.budget.spend() && !protocol.accesses.contains(read.read) &&
              context.flow.mayLead(read.read, end) && links.gateOf(read.read, end))
            protocol.unexplored.push_back(read.read);
    }
}

/// Code that is not followed may touch any data, and so be the other end of any on the far side.
void Chains::addHiddenData(const Link &link, Side side, EventId peer, Protocol &protocol) {
  EventId signal = link.endOn(side);
  if (context.isHosts(signal))
    return;
  protocol.isIncomplete |= passages.mayHideData(signal, side);
  for (EventId unseen : payloads.unseenBeyond(signal, side))
    require(link, side, unseen, protocol);
  if (!areOutsiders(context, signal, peer) &&
      payloads.unseenBeyond(peer, handoff::opposite(side)).empty())
    return;
  for (EventId access : payloads.beyond(signal, side)) {
    if (context.locations.of(context[access]).isShared())
      continue;
    require(link, side, access, protocol);
    if (side == Side::Acquire)
      protocol.payload.insert(access);
    if (!passages.isOrdered(access, signal, side))
      protocol.leftOut = access;
    else if (side == Side::Release && context[access].writes &&
             !passages.signalsAsOne(access, signal))
      protocol.unjoined.insert(access);
  }
}

/// A kernel also signals for what is ahead of it in its stream, and waits for what is behind it.
void Chains::requireForNeighbours(const Link &link, Protocol &protocol) {
  auto eventsAround = [&](EventId id) { return context.graph.entries[context[id].entry].events; };
  if (payloads.isOrBecomesStrong(link.write))
    require(link, Side::Release, eventsAround(link.write).first, protocol);
  if (!search.signals.find(link.read)->waits()) {
    for (EventId access : payloads.beyond(link.read, Side::Acquire))
      require(link, Side::Acquire, access, protocol);
    return;
  }
  // A search for a gap does not look at the event that it starts from.
  auto isFence = [&](const Event &end) {
    return end.kind == Event::Kind::Fence && end.acquires &&
           end.scope >= search.handOffs.possibleSpanOf(link.write, link.read);
  };
  for (EventId end : llvm::seq(link.read + 1, eventsAround(link.read).last))
    if (context.flow.next(end, analysis::Direction::Forward).empty() && !isFence(context[end]) &&
        !context[end].leadsToTrap)
      require(link, Side::Acquire, end, protocol);
}

void Chains::addEnds(const Link &link, Protocol &protocol) {
  protocol.toPart.try_emplace({link.write, Side::Release});
  if (protocol.toPart.try_emplace({link.read, Side::Acquire}).second &&
      !context.isHosts(link.read) && mayPassOnStaleValue(search, link.read))
    protocol.leftOut = link.read;
}

/// Whether two accesses are the protocol's own use of a word, for which no barrier is meant.
bool Chains::isOnWord(const BlockRace &race, const Protocol &protocol) {
  auto [first, second] = std::pair(race.first, race.second);
  return (protocol.accesses.contains(first) || protocol.accesses.contains(second)) &&
         (payloads.isOrBecomesStrong(first) || payloads.isOrBecomesStrong(second)) &&
         takeTurns(search, first, second);
}

/// The data may pass through any of them on its way to a signal, or from one.
void Chains::addBlockRaces(Protocol &protocol) {
  for (unsigned entry : protocol.entries) {
    if (context.graph.entries[entry].kind == Entry::Kind::Host)
      continue;
    if (std::optional<EventId> obstacle = passages.obstacleIn(entry))
      protocol.leftOut = obstacle;
    for (const BlockRace &race : passages.blockRacesIn(entry))
      if (context.budget.spend(protocol.toPart.size()) && !isOnWord(race, protocol) &&
          !isOrderedByChain(race, protocol))
        leaveToBarrier(race, protocol);
  }
}

/// The nearest barrier that is to be added has to part the two.
void Chains::leaveToBarrier(const BlockRace &race, Protocol &protocol) {
  std::map<EventId, std::vector<BlockRace> *> byDistance;
  for (auto &[end, parted] : protocol.toPart)
    if (context[end.first].entry == context[race.first].entry &&
        pairings.getsBarrier(end.first, end.second))
      byDistance.emplace(llvm::AbsoluteDifference(
                             end.first, end.second == Side::Acquire ? race.first : race.second),
                         &parted);
  if (byDistance.empty())
    protocol.leftOut = race.second;
  else
    byDistance.begin()->second->push_back(race);
}

/// A lock orders the two as often as they run, and any other hand-off once.
bool Chains::isOrderedByChain(const BlockRace &race, const Protocol &protocol) {
  auto hasWay = [&](EventId before, EventId after, bool isLock) {
    auto link = protocol.direct.find({before, after});
    return link != protocol.direct.end() && llvm::any_of(link->second, [&](const Way &way) {
             bool isByEach =
                 way.party == Party::Thread || (way.party == Party::Group && !race.mayBeInOneWarp);
             return isByEach && way.isLock == isLock && servesOwnBlock(context, way) &&
                    (isLock || isTakenOnce(search, way));
           });
  };
  return (hasWay(race.first, race.second, /*isLock=*/true) &&
          hasWay(race.second, race.first, /*isLock=*/true)) ||
         hasWay(race.first, race.second, /*isLock=*/false) ||
         hasWay(race.second, race.first, /*isLock=*/false);
}

/// Those that stand between a read and its data, or in one loop with the read.
void Chains::addWaitsAround(EventId read, EventId data, Protocol &protocol) {
  EventRange between{read, std::max(read, data)};
  for (int loop : context.flow.loopsAround(read)) {
    EventRange events = context.graph.loops[loop].events;
    between = {events.first, std::max(between.last, events.last)};
  }
  for (const handoff::Signal &wait : search.signals.in(between))
    if (wait.waits() && !protocol.accesses.contains(wait.read))
      protocol.unexplored.push_back(wait.read);
}

/// They may be what hands the data back to its writer, or tells a reader that its word is shut.
void Chains::addWaitsBefore(EventId data, Protocol &protocol) {
  for (const handoff::Signal &wait :
       search.signals.in({context.graph.entries[context[data].entry].events.first, data}))
    if (context.budget.spend() && wait.waits() && !protocol.accesses.contains(wait.read) &&
        context.flow.leads(wait.read, data))
      protocol.unexplored.push_back(wait.read);
}

/// Each thread on the way from one link to another has to acquire, and then release.
void Chains::requireRelays(llvm::ArrayRef<Link> chain, Protocol &protocol) {
  for (auto [in, out] : llvm::zip(chain, chain.drop_front())) {
    if (!protocol.stray)
      protocol.stray = bypasses.racingLook(in.read, out.write);
    require(in, Side::Acquire, out.write, protocol);
    require(out, Side::Release, in.read, protocol);
  }
}

/// Notes a gap if no fence orders one end of a link with another event of its thread.
void Chains::require(const Link &link, Side side, EventId other, Protocol &protocol) {
  EventId signal = link.endOn(side);
  if (context.isHosts(signal) || protocol.unfenced[{signal, side}].contains(other))
    return;
  ThreadScope needed = search.handOffs.possibleSpanOf(link.write, link.read);
  TermId assumed = side == Side::Acquire ? links.gateOf(link.read, other).condition : 0;
  auto opens = [&](EventId write) {
    return search.signals.opens(write, *search.signals.find(link.read),
                                {handoff::Gate::Kind::Branch, assumed}, handoff::Doubt::Opens);
  };
  if (assumed && !links.opensInSequence(link.write, opens))
    return;
  handoff::Requirement requirement{.side = side,
                                   .scope = needed,
                                   .assumed = assumed,
                                   .isForEdit = true,
                                   .leavesGrid = mayJoinLaunches(context, link)};
  if (context.threads.hasMoreThreads(context[other], context[signal]))
    requirement.barrier = context.threads.barrierBetween(context[other], context[signal])
                              .value_or(ThreadScope::Block);
  bool lacksFence = protocol.judged.emplace(signal, other, side, needed).second &&
                    handoff::findGap(context, search.signals, other, signal, requirement).fence;
  if (!lacksFence && !pairings.hasIdleFence(link, side, needed))
    return;
  std::set<EventId> &unfenced = protocol.unfenced[{signal, side}];
  if (unfenced.empty() && !pairings.getsFence(signal, side))
    protocol.gaps.push_back(
        {.event = signal,
         .scope = search.handOffs.spanOf(link.write, link.read).safe,
         .partner = side == Side::Release ? link.read : link.write,
         .side = side,
         .unfenced = other,
         .waitLoop = side == Side::Acquire ? search.signals.find(link.read)->waitLoop : -1});
  unfenced.insert(other);
}

} // namespace fencelint::ordering
