#include "checks/rules/ordering/Chains.h"

#include "checks/rules/ordering/OtherBlocks.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {

using handoff::Side;

namespace {

/// The checks take a pointer that was read from memory, or that came from code that is not
/// followed, for a buffer of its own. It may lead into any other.
bool mayLeadToOneBuffer(analysis::AnalysisContext &context, EventId a, EventId b) {
  const analysis::Location &one = context.locations.of(context[a]);
  const analysis::Location &other = context.locations.of(context[b]);
  auto isTraced = [&](const analysis::Place &place) {
    return llvm::is_contained({Op::Parameter, Op::Variable, Op::Field, Op::Element},
                              context.graph.terms[place.root].op);
  };
  return !one.isShared() && !other.isShared() &&
         llvm::any_of(one.places, [&](const analysis::Place &x) {
           return llvm::any_of(other.places, [&](const analysis::Place &y) {
             return x.root != y.root && !(isTraced(x) && isTraced(y));
           });
         });
}

/// Whether only other threads' writes end a loop. One that also counts, or that has another way
/// out, may take the word for data.
bool isBareWait(analysis::AnalysisContext &context, const handoff::Signal &read) {
  auto isOfWords = [&](std::pair<TermId, bool> leaf) {
    return context.values.has(leaf.first, analysis::ByStrongRead) &&
           (context.graph.terms[leaf.first].op != Op::Less ||
            !variesIn(context.graph, leaf.first, read.waitLoop, [](EventId) { return true; }));
  };
  return read.waits() && llvm::all_of(context.graph.loops[read.waitLoop].exits, [&](TermId exit) {
           return llvm::all_of(context.conditions.leaves(context.graph.terms[exit].b), isOfWords);
         });
}

bool isUnseen(const Event &event) {
  return event.kind == Event::Kind::Untracked || event.kind == Event::Kind::Unknown;
}

} // namespace

Chains::Chains(Search &search, const Diagnosis &diagnosis)
    : search(search), context(search.context), parties(search, diagnosis) {
  for (const Fault &fault : diagnosis.faults) {
    if (fault.formalOnly)
      continue;
    if (fault.kind->proof == FaultKind::Proof::HandOff && fault.unfenced)
      reported.emplace(fault.event, fault.side);
    if (fault.kind->proof == FaultKind::Proof::Race)
      weakAccesses.insert(fault.event);
  }
  Terms &terms = context.graph.terms;
  for (const auto &[wait, signal] : search.signals.all())
    for (TermId guard = signal.waits() ? context.graph.loops[signal.waitLoop].guard : 0;
         context.values.has(guard, analysis::ByStrongRead); guard = terms[guard].a)
      for (EventId read : context.values.sources(terms[guard].b))
        if (const handoff::Signal *look = search.signals.find(read); look && !look->waits())
          shortcuts.try_emplace(read, Shortcut{wait, terms.apply(Op::Not, terms[guard].b)});
}

handoff::Gate Chains::gateOf(const handoff::Signal &signal, EventId event) {
  auto shortcut = shortcuts.find(signal.read);
  if (shortcut != shortcuts.end() && shortcut->second.wait < event &&
      !context.values.flowsFrom(context[event].guard, signal.read))
    return {handoff::Gate::Kind::Wait, shortcut->second.condition};
  handoff::Gate gate = search.signals.gate(signal, event);
  if (!gate && !signal.waits() && endsLoop(signal.read))
    return {handoff::Gate::Kind::Branch, context.graph.terms.constant(1)};
  return gate;
}

bool Chains::endsLoop(EventId read) {
  return !context[read].writes && llvm::any_of(context.flow.loopsAround(read), [&](int index) {
    const Loop &loop = context.graph.loops[index];
    return llvm::any_of(loop.exits,
                        [&](TermId exit) { return context.values.flowsFrom(exit, read); });
  });
}

/// A warning joins two kernels only by a wait. They may run at once without one.
std::vector<Chains::Link> Chains::linksThrough(EventId access, Side side) {
  if (auto known = through.find({access, side}); known != through.end())
    return context.budget.spend(known->second.size()) ? known->second : std::vector<Link>();
  std::vector<Link> links;
  for (EventId other : search.aliasesAtOnce(access)) {
    Link link = side == Side::Release ? Link{access, other} : Link{other, access};
    const handoff::Signal *signal = search.signals.find(link.read);
    if (signal && context.budget.spend() && context[link.write].writes &&
        (signal->waits() || context[link.write].isStrong()) &&
        context.sharing.mayBeWordOf(link.write, link.read) &&
        (search.signals.opensAny(link.write, *signal) ||
         (!signal->waits() && endsLoop(link.read)) ||
         (shortcuts.contains(link.read) &&
          search.signals.opens(link.write, *signal,
                               {handoff::Gate::Kind::Wait, shortcuts.at(link.read).condition}))))
      links.push_back(link);
  }
  return context.budget.isSpent() ? links : through[{access, side}] = links;
}

/// The fault's own link first, then those that lead up to it, or on from it.
std::vector<Chains::Link> Chains::linksOn(Side side, Link own) {
  std::vector<Link> links{own};
  std::set<EventId> seen{own.write, own.read};
  auto isRelayed = [&](const handoff::Signal &signal, EventId write) {
    // An update passes on what was released to its word, but a store does not.
    return context.budget.spend() &&
           !(context[write].reads && context[write].address == context[signal.read].address) &&
           context.flow.mayLead(signal.read, write) && gateOf(signal, write);
  };
  for (int next = 0; next < static_cast<int>(links.size()); ++next) {
    EventId end = links[next].endOn(side);
    EventRange events = context.graph.entries[context[end].entry].events;
    if (side == Side::Release) {
      for (const handoff::Signal &signal : search.signals.in(events))
        if (isRelayed(signal, end) && seen.insert(signal.read).second)
          for (const Link &link : linksThrough(signal.read, Side::Acquire))
            links.push_back({link.write, link.read, next});
      continue;
    }
    for (EventId write : llvm::seq(events.first, events.last))
      if (context[write].writes && isRelayed(*search.signals.find(end), write) &&
          seen.insert(write).second)
        for (const Link &link : linksThrough(write, Side::Release))
          links.push_back({link.write, link.read, next});
  }
  return links;
}

/// The accesses to data before a write, or those that depend on a read. The nearest come first.
const std::vector<EventId> &Chains::dataBeyond(EventId signal, Side side) {
  auto [entry, isNew] = data.try_emplace({signal, side});
  std::vector<EventId> &found = entry->second;
  if (!isNew)
    return found;
  // Data may be branched on as well, but a word that is waited for has hand-offs of its own.
  auto awaits = [&](const handoff::Signal *read) { return isBareWait(context, *read); };
  auto isWaitedFor = [&](EventId id) {
    const handoff::Signal *own = search.signals.find(id);
    return (own && (awaits(own) || !context[id].isStrong())) ||
           (context[id].isStrong() && llvm::any_of(search.handOffs.readersOf(id), awaits));
  };
  auto isData = [&](EventId id) {
    return context[id].kind == Event::Kind::Access && !isWaitedFor(id) &&
           !weakAccesses.contains(id) && !context.sharing.mayBeWordOf(id, signal);
  };
  context.flow.search({signal}, towardsPayload(side), [&](const analysis::Step &step) {
    if (isData(step.event) &&
        (side == Side::Release || gateOf(*search.signals.find(signal), step.event)))
      found.push_back(step.event);
    return true;
  });
  EventRange events = context.graph.entries[context[signal].entry].events;
  for (EventId id : llvm::seq(events.first, events.last))
    if (isData(id) && !llvm::is_contained(found, id) && mayStandFor(signal, side, id))
      found.push_back(id);
  return found;
}

/// Whether the threads that run a signal may stand for others of their block, which touch data
/// meanwhile and never come to it.
bool Chains::mayStandFor(EventId signal, Side side, EventId access) {
  if (context.threads.runnersOf(context[signal]).threads.all() &&
      context.threads.knowsRunnersOf(context[signal]))
    return false;
  auto [near, far] = side == Side::Release ? std::pair(access, signal) : std::pair(signal, access);
  if (context.flow.leads(near, far))
    return false;
  auto isBarrier = [&](EventId id) { return context[id].isBlockBarrier(); };
  if (context.flow.leads(far, near) &&
      (side == Side::Acquire || context.values.flowsFrom(context[access].address, signal) ||
       !context.threads.areByOtherThreads(context[access], context[signal]) ||
       !context.flow.leads(far, near, isBarrier)))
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
  return llvm::none_of(context.sharing.aliasesBeside(signal), serves) &&
         context.conflicts.mayShareBlock(access, signal);
}

/// Notes a gap if no fence orders one end of a link with another event of its thread.
void Chains::require(const Link &link, Side side, EventId other, std::vector<Fault> &gaps) {
  EventId signal = link.endOn(side);
  const handoff::Signal &read = *search.signals.find(link.read);
  if (context.isHosts(signal) || reported.contains({signal, side}) ||
      llvm::any_of(gaps, [&](const Fault &gap) { return gap.event == signal && gap.side == side; }))
    return;
  handoff::Span span = search.handOffs.spanOf(link.write, link.read);
  TermId assumed = side == Side::Acquire ? gateOf(read, other).condition : 0;
  if (handoff::findGap(context, search.signals, other, signal,
                       {.side = side, .scope = span.demanded, .assumed = assumed})
          .fence)
    gaps.push_back({.event = signal,
                    .scope = span.safe,
                    .partner = side == Side::Release ? link.read : link.write,
                    .side = side,
                    .unfenced = other,
                    .waitLoop = side == Side::Acquire ? read.waitLoop : -1});
}

bool Chains::hasUnpairedPeer(const Fault &fault) {
  Side far = handoff::opposite(fault.side);
  return llvm::any_of(linksThrough(fault.event, fault.side), [&](const Link &link) {
    EventId peer = link.endOn(far);
    if (reported.contains({peer, far}) ||
        (far == Side::Release ? context[peer].releases : context[peer].acquires))
      return false;
    bool isUnpaired = false;
    context.flow.search({peer}, towardsPayload(far), [&](analysis::Step &step) {
      const Event &event = context[step.event];
      bool isFence = event.kind == Event::Kind::Fence && event.scope >= fault.scope;
      isUnpaired |= isFence && step.marks != 0;
      step.marks |= event.arrives() || event.waits() ? 1 : 0;
      return !isFence;
    });
    return isUnpaired;
  });
}

/// A load of the word may pass its news on through memory, where no signal shows.
bool Chains::hasUnfollowedReader(const Link &link) {
  auto [entry, isNew] = unfollowed.try_emplace(link.write, false);
  if (!isNew)
    return entry->second;
  for (EventId read : search.aliasesAtOnce(link.write, analysis::Among::Strong)) {
    if (context[read].writes || context[read].acquires || search.signals.find(read) ||
        !context.values.isUsed(read) || !context.sharing.mayBeWordOf(link.write, read))
      continue;
    context.flow.search({read}, analysis::Direction::Forward, [&](const analysis::Step &step) {
      const Event &event = context[step.event];
      entry->second |=
          event.reads && llvm::any_of(dataBeyond(link.write, Side::Release), [&](EventId before) {
            return mayMeet(before, step.event, link);
          });
      return !entry->second && !(event.kind == Event::Kind::Fence && event.acquires);
    });
  }
  return entry->second;
}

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
  for (auto accesses : std::exchange(protocol.doubtful, {}))
    if (!protocol.proved.contains(accesses))
      protocol.leftOut = accesses.first;
  protocol.isTooLarge |= isNew && context.budget.isSpent();
  return protocol;
}

void Chains::addWord(EventId member, Protocol &protocol) {
  std::vector<EventId> aliases = search.aliasesAtOnce(member);
  auto synchronises = [&](EventId id) { return context[id].isStrong() || search.signals.find(id); };
  if (llvm::none_of(aliases, synchronises))
    return;
  for (EventId alias : aliases) {
    bool isWord = context.sharing.mayBeWordOf(alias, member);
    // What is taken for data in the word's buffer may yet be the word.
    protocol.isIncomplete |= !isWord && context[alias].isStrong() && context[member].isStrong() &&
                             context.conflicts.mayMeet(alias, member);
    if (!isWord || !protocol.accesses.insert(alias))
      continue;
    if (synchronises(alias))
      protocol.entries.insert(context[alias].entry);
    llvm::append_range(protocol.unexplored, context.values.sources(context[alias].guard));
    if (shortcuts.contains(alias))
      protocol.unexplored.push_back(shortcuts.at(alias).wait);
    for (const Link &link : linksThrough(alias, Side::Acquire)) {
      protocol.hasMixedSizes |= context[link.write].size != context[link.read].size;
      protocol.isIncomplete |= hasUnfollowedReader(link);
      addGapsAround(link, protocol);
    }
  }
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

Chains::UnseenData Chains::unseenDataBeyond(EventId signal, Side side) {
  auto [entry, isNew] = unseenData.try_emplace({signal, side}, UnseenData::None);
  UnseenData &found = entry->second;
  if (!isNew || context.isHosts(signal))
    return found;
  constexpr uint8_t joined = 1;
  context.flow.search({signal}, towardsPayload(side), [&](analysis::Step &step) {
    const Event &event = context[step.event];
    if (event.kind == Event::Kind::AsyncIssue ||
        (isUnseen(event) && ((event.mode == AccessMode::ReadOnlyCache && side == Side::Acquire) ||
                             (step.marks != joined && !isOrdered(step.event, signal, side)))))
      found = UnseenData::Unordered;
    else if (isUnseen(event))
      found = std::max(found, UnseenData::Ordered);
    step.marks |= event.isBlockBarrier() ? joined : 0;
    return found != UnseenData::Unordered;
  });
  EventRange events = context.graph.entries[context[signal].entry].events;
  if (llvm::any_of(llvm::seq(events.first, events.last), [&](EventId id) {
        return isUnseen(context[id]) && mayStandFor(signal, side, id);
      }))
    found = UnseenData::Unordered;
  return found;
}

bool Chains::isOrdered(EventId event, EventId signal, Side side) {
  const End &end = side == Side::Release ? parties.writer(event, signal) : readerOf(event, signal);
  return end.party != Party::None && end.isSure;
}

/// Whether code that is not followed may leave a part of a hand-off unordered. It may also be the
/// other end of any data on the far side.
bool Chains::mayHideData(EventId signal, Side side, EventId peer) {
  UnseenData unseen = unseenDataBeyond(signal, side);
  Side far = handoff::opposite(side);
  return unseen == UnseenData::Unordered ||
         (unseen == UnseenData::Ordered && llvm::any_of(dataBeyond(peer, far), [&](EventId access) {
            return !context.locations.of(context[access]).isShared() &&
                   !isOrdered(access, peer, far);
          }));
}

/// They may be what hands the data back to its writer.
void Chains::addWaitsBefore(EventId data, Protocol &protocol) {
  for (const handoff::Signal &wait :
       search.signals.in({context.graph.entries[context[data].entry].events.first, data}))
    if (context.budget.spend() && wait.waits() && !protocol.accesses.contains(wait.read) &&
        context.flow.leads(wait.read, data))
      protocol.unexplored.push_back(wait.read);
}

const End &Chains::readerOf(EventId payload, EventId read) {
  const handoff::Signal &signal = *search.signals.find(read);
  return parties.reader(
      payload, read,
      (signal.waits() ? search.signals.gateAfter(signal) : gateOf(signal, payload)).condition);
}

/// The links that a chain passes through, from its first to its last.
std::vector<Chains::Link> Chains::chainOf(const Link &first, llvm::ArrayRef<Link> earlier,
                                          const Link &last, llvm::ArrayRef<Link> later) {
  std::vector<Link> chain{first};
  while (chain.back().inner >= 0)
    chain.push_back(earlier[chain.back().inner]);
  size_t own = chain.size();
  for (const Link *link = &last; link->inner >= 0; link = &later[link->inner])
    chain.insert(chain.begin() + static_cast<ptrdiff_t>(own), *link);
  return chain;
}

/// Each thread on the way from one link to another has to acquire, and then release.
void Chains::requireRelays(llvm::ArrayRef<Link> chain, Protocol &protocol) {
  for (auto [in, out] : llvm::zip(chain, chain.drop_front())) {
    require(in, Side::Acquire, out.write, protocol.gaps);
    require(out, Side::Release, in.read, protocol.gaps);
  }
}

/// Two accesses may get their fences and yet be no hand-off: stores that each seem to be to its
/// thread's own place, or a read and a store that the same link orders the other way round.
bool Chains::needsNoProof(const Passage &passage) {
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
         llvm::is_contained(dataBeyond(passage.writer.signal, Side::Release), after) &&
         llvm::is_contained(dataBeyond(passage.reader.signal, Side::Acquire), before) &&
         (parties.actsAsOne(passage.writer) ||
          parties.writer(after, passage.writer.signal).party == Party::Thread);
}

/// Notes whether a chain orders each thread that runs `before` with each that runs `after`.
void Chains::addProof(EventId before, llvm::ArrayRef<Link> chain, EventId after,
                      Protocol &protocol) {
  auto relays = llvm::zip(chain, chain.drop_front());
  if (llvm::any_of(relays, [&](auto links) {
        auto [in, out] = links;
        return !context.flow.leads(in.read, out.write) &&
               !context.threads.areByOtherThreads(context[in.read], context[out.write]);
      }))
    return;
  const Link &first = chain.front();
  std::vector<EventId> writes;
  for (const Link &link : linksThrough(first.read, Side::Acquire))
    writes.push_back(link.write);
  Passage passage{parties.writer(before, first.write),
                  readerOf(chain.size() == 1 ? after : chain[1].write, first.read),
                  readerOf(after, chain.back().read), writes};
  // A thread passes on only what it has seen itself, unless a barrier brings it the others' news.
  bool isRelayed = llvm::all_of(relays, [&](auto links) {
    const End &relay = readerOf(std::get<1>(links).write, std::get<0>(links).read);
    return relay.party != Party::None && relay.isSure && !hasOwnWord(search, parties, relay);
  });
  bool isProved =
      passage.writer.party != Party::None && passage.reader.party != Party::None &&
      (needsNoProof(passage) || (isRelayed && hearsFromEachParty(search, parties, passage)));
  if (mayLeaveBlockOut(search, passage) ||
      (!isProved && chain.size() == 1 && !followsCount(before, first.write)))
    protocol.leftOut = before;
  else if (!isProved)
    protocol.doubtful.emplace(before, after);
  // A block's signal is only taken to be the right one, which makes up for no other chain.
  else if (!parties.actsAsOne(passage.writer) || !parties.actsAsOne(passage.reader))
    protocol.proved.emplace(before, after);
}

/// Whether a write waits for a count, at which the payload's threads arrive first.
bool Chains::followsCount(EventId payload, EventId write) {
  EventRange events = context.graph.entries[context[write].entry].events;
  return llvm::any_of(search.signals.in(events), [&](const handoff::Signal &signal) {
    return context.flow.mayLead(signal.read, write) && gateOf(signal, write) &&
           llvm::any_of(linksThrough(signal.read, Side::Acquire), [&](const Link &link) {
             return link.write != write && counts(context[link.write].rmw) &&
                    context.flow.mayLead(payload, link.write);
           });
  });
}

// Two updates count too, since what the later one returns may be used out of sight.
bool Chains::mayMeet(EventId before, EventId after, const Link &first) {
  if (context.budget.isSpent() || (!context[before].writes && !context[after].writes))
    return false;
  if (!context.sharing.mayAlias(before, after))
    return mayLeadToOneBuffer(context, before, after);
  auto meets = [&](analysis::Relation relation) {
    return context.conflicts.between(before, after, relation).answer !=
           analysis::Conflict::Answer::No;
  };
  // A later link may take the data out of the first one's block.
  if (meets(analysis::Relation::OtherBlock))
    return true;
  if (search.handOffs.spanOf(first.write, first.read).surelyInBlock)
    return meets(analysis::Relation::SameBlock);
  // A word for the grid may serve the writer's own block too, where no barrier does.
  return search.signals.find(first.read)->waits() && !context[first.read].writes &&
         context.conflicts.between(before, after, analysis::Relation::SameBlock).answer ==
             analysis::Conflict::Answer::Yes &&
         context.conflicts.mayMeet(first.write, first.read, analysis::Relation::SameBlock) &&
         (!context.flow.leads(before, after) || context.flow.leads(before, after, [&](EventId id) {
           return context[id].isBlockBarrier();
         }));
}

void Chains::addGapsAround(const Link &own, Protocol &protocol) {
  std::vector<Fault> &gaps = protocol.gaps;
  std::set<EventId> carried;
  std::vector<Link> earlier = linksOn(Side::Release, own);
  std::vector<Link> later = linksOn(Side::Acquire, own);
  for (const Link &first : earlier)
    for (const Link &last : later) {
      const std::vector<EventId> &sent = dataBeyond(first.write, Side::Release);
      const std::vector<EventId> &received = dataBeyond(last.read, Side::Acquire);
      if (!context.budget.spend(1 + 8 * sent.size() * received.size()))
        return;
      std::vector<Link> chain = chainOf(first, earlier, last, later);
      bool carries = false;
      for (EventId before : sent)
        for (EventId after : received)
          if (mayMeet(before, after, first)) {
            carries = true;
            carried.insert({before, after});
            protocol.payload.insert(after);
            addWaitsAround(last.read, after, protocol);
            addWaitsBefore(before, protocol);
            require(first, Side::Release, before, gaps);
            require(last, Side::Acquire, after, gaps);
            addProof(before, chain, after, protocol);
          }
      if (carries) {
        protocol.entries.insert(context[first.write].entry);
        protocol.isIncomplete |= mayHideData(first.write, Side::Release, last.read) ||
                                 mayHideData(last.read, Side::Acquire, first.write);
        requireRelays(chain, protocol);
        llvm::append_values(protocol.unexplored, first.read, last.read);
      }
    }
  for (EventId access : carried)
    llvm::copy_if(
        context.values.sources(context[access].guard), std::back_inserter(protocol.unexplored),
        [&](EventId read) { return !carried.contains(read) || search.signals.find(read); });
}

} // namespace fencelint::ordering
