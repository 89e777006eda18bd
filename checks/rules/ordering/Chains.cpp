#include "checks/rules/ordering/Chains.h"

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

} // namespace

Chains::Chains(Search &search, const Diagnosis &diagnosis)
    : search(search), context(search.context) {
  for (const Fault &fault : diagnosis.faults) {
    if (fault.formalOnly)
      continue;
    if (fault.kind->proof == FaultKind::Proof::HandOff && fault.unfenced)
      reported.emplace(fault.event, fault.side);
    if (fault.unjoined)
      unjoined.try_emplace({fault.event, fault.side}, &fault);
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
  auto isWaitedFor = [&](EventId id) {
    const handoff::Signal *own = search.signals.find(id);
    return (own && (own->waits() || !context[id].isStrong())) ||
           (context[id].isStrong() &&
            llvm::any_of(search.handOffs.readersOf(id), std::mem_fn(&handoff::Signal::waits)));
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
  // A leader may also stand for what the others do in the branch that it does not take.
  if (context.threads.isByLeaders(context[signal])) {
    EventRange events = context.graph.entries[context[signal].entry].events;
    // What follows another read of the word belongs to the hand-off's far end.
    auto followsRead = [&](EventId id) {
      return llvm::any_of(context.sharing.aliasesBeside(signal), [&](EventId other) {
        return search.signals.find(other) && context.flow.leads(other, id);
      });
    };
    for (EventId id : llvm::seq(events.first, events.last))
      if (isData(id) && !llvm::is_contained(found, id) && !context.flow.leads(signal, id) &&
          !context.flow.leads(id, signal) &&
          (context[id].writes || side == Side::Acquire || !followsRead(id)) &&
          context.conflicts.mayShareBlock(id, signal))
        found.push_back(id);
  }
  return found;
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

/// Whether code that is not followed may touch data beside a signal, where no repair would order
/// it: in other threads with no barrier between, by a copy that goes on by itself, or through a
/// texture, whose cache no fence refreshes.
bool Chains::hasUnseenData(EventId signal, Side side) {
  auto [entry, isNew] = unseenData.try_emplace({signal, side}, false);
  if (!isNew || context.isHosts(signal))
    return entry->second;
  constexpr uint8_t joined = 1;
  context.flow.search({signal}, towardsPayload(side), [&](analysis::Step &step) {
    const Event &event = context[step.event];
    bool isUnseen = event.kind == Event::Kind::Untracked || event.kind == Event::Kind::Unknown;
    entry->second |=
        event.kind == Event::Kind::AsyncIssue ||
        (isUnseen && event.mode == AccessMode::ReadOnlyCache && side == Side::Acquire) ||
        (isUnseen && step.marks != joined &&
         context.threads.barrierBetween(event, context[signal]) &&
         !getsBarrier(step.event, signal, side, ThreadScope::Block));
    step.marks |= event.isBlockBarrier() ? joined : 0;
    return !entry->second;
  });
  return entry->second;
}

/// They may be what hands the data back to its writer.
void Chains::addWaitsBefore(EventId data, Protocol &protocol) {
  for (const handoff::Signal &wait :
       search.signals.in({context.graph.entries[context[data].entry].events.first, data}))
    if (context.budget.spend() && wait.waits() && !protocol.accesses.contains(wait.read) &&
        context.flow.leads(wait.read, data))
      protocol.unexplored.push_back(wait.read);
}

/// Each thread on the way from one link to another has to acquire, and then release.
void Chains::requireRelays(const Link &first, llvm::ArrayRef<Link> earlier, const Link &last,
                           llvm::ArrayRef<Link> later, Protocol &protocol) {
  auto requireRelay = [&](const Link &in, const Link &out) {
    require(in, Side::Acquire, out.write, protocol.gaps);
    require(out, Side::Release, in.read, protocol.gaps);
    // A thread passes on only what it has seen itself, unless a barrier brings it the others' news.
    const Event &read = context[in.read];
    bool hasOwnWord = context.values.has(read.address, analysis::ByThreadIndex) &&
                      !context.threads.isByOneThread(read);
    protocol.isIncomplete |= (hasOwnWord ? avoidsBlockBarrier : lacksSureBarrier)(
        context, in.read, out.write, Side::Release);
  };
  for (const Link *link = &first; link->inner >= 0; link = &earlier[link->inner])
    requireRelay(*link, earlier[link->inner]);
  for (const Link *link = &last; link->inner >= 0; link = &later[link->inner])
    requireRelay(later[link->inner], *link);
}

/// Whether a repair adds a barrier of some scope between the two. It goes beside a statement that
/// holds the signal, and none of the accesses that the warning is about.
bool Chains::getsBarrier(EventId payload, EventId signal, Side side, ThreadScope scope) {
  auto fault = unjoined.find({signal, side});
  if (fault == unjoined.end())
    return false;
  const std::vector<UnorderedAccess> &unordered = fault->second->unordered;
  for (int index = context[signal].statement; index >= 0;
       index = context.graph.statements[index].parent) {
    EventRange events = context.graph.statements[index].events;
    if (llvm::any_of(unordered, [&](const UnorderedAccess &access) {
          return access.lacksBarrier && events.contains(access.event);
        }))
      break;
    if (events.contains(payload))
      return false;
  }
  auto needsScope = [&](const UnorderedAccess &access) {
    return access.lacksBarrier &&
           context.threads.barrierBetween(context[access.event], context[signal]) >= scope;
  };
  return llvm::any_of(unordered, needsScope) &&
         (side == Side::Release ? context.flow.leads(payload, signal)
                                : context.flow.leads(signal, payload));
}

bool Chains::isUnjoined(EventId payload, EventId signal, Side side) {
  if (context.isHosts(signal))
    return false;
  if (mayHaveUnknownLeader(search, payload, signal, side))
    return true;
  if (getsBarrier(payload, signal, side,
                  context.threads.barrierBetween(context[payload], context[signal])
                      .value_or(ThreadScope::Block)))
    return false;
  // The checks take some data for a word of its own, or for apart, and say nothing of its barrier.
  return lacksSureBarrier(context, payload, signal, side);
}

End Chains::endOf(EventId payload, EventId signal, Side side) {

  End end{payload, signal, side,
          getsBarrier(payload, signal, side, ThreadScope::Block) ||
              !avoidsBlockBarrier(context, payload, signal, side)};
  if (const handoff::Signal *read = side == Side::Acquire ? search.signals.find(signal) : nullptr)
    end.gate = read->waits() ? search.signals.gateAfter(*read).condition
                             : gateOf(*read, payload).condition;
  return end;
}

/// Whether some thread with data may stay unordered, whatever fences the two signals get.
bool Chains::mayLeaveThreadOut(EventId before, const Link &first, const Link &last, EventId after) {
  if (isUnjoined(before, first.write, Side::Release) || isUnjoined(after, last.read, Side::Acquire))
    return true;
  End writer = endOf(before, first.write, Side::Release);
  End reader = endOf(after, last.read, Side::Acquire);
  return mayRunIdly(search, writer) || mayRunIdly(search, reader) ||
         mayLeaveBlockOut(search, writer, reader) ||
         mayOpenForOthers(search, writer,
                          first.read == last.read ? reader
                                                  : endOf(first.read, first.read, Side::Acquire)) ||
         (first.read == last.read && mayGoByOtherWord(search, writer, reader));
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
  return meets(analysis::Relation::OtherBlock) ||
         (search.handOffs.spanOf(first.write, first.read).surelyInBlock &&
          meets(analysis::Relation::SameBlock));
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
            protocol.isIncomplete |= mayLeaveThreadOut(before, first, last, after);
          }
      if (carries) {
        protocol.entries.insert(context[first.write].entry);
        protocol.isIncomplete |=
            hasUnseenData(first.write, Side::Release) || hasUnseenData(last.read, Side::Acquire);
        requireRelays(first, earlier, last, later, protocol);
        llvm::append_values(protocol.unexplored, first.read, last.read);
      }
    }
  for (EventId access : carried)
    llvm::copy_if(
        context.values.sources(context[access].guard), std::back_inserter(protocol.unexplored),
        [&](EventId read) { return !carried.contains(read) || search.signals.find(read); });
}

} // namespace fencelint::ordering
