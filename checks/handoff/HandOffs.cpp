#include "checks/handoff/HandOffs.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::handoff {

using analysis::Among;
using analysis::Relation;

HandOffs::HandOffs(analysis::AnalysisContext &context, Signals &signals)
    : context(context), signals(signals), roles(context, signals) {
  for (const Event &event : context.graph.events) {
    bool isFence = event.kind == Event::Kind::Fence;
    hasSystemScope |=
        (isFence || event.mode == AccessMode::Atomic) && event.scope == ThreadScope::System;
    if (isFence && event.scope == ThreadScope::System)
      withSystemFence.insert(event.entry);
  }
  for (const auto &[read, signal] : signals.all()) {
    context.budget.workOn(context[read].entry);
    if (!signal.waits() || llvm::any_of(context.sharing.aliasesBeside(read, Among::Strong),
                                        [&](EventId write) { return canRead(signal, write); }))
      continue;
    openWaits.insert(read);
    for (analysis::Sharing::Key key : context.sharing.keysOf(read))
      openWaitsByKey[key].push_back(&signal);
  }
  context.budget.workOnUnit();
}

void HandOffs::forget() {
  roles.forget();
  writers.clear();
  readers.clear();
  relays.clear();
  systemWide.clear();
  searches.clear();
  locksHeld.clear();
  together.clear();
}

/// Two instantiations of a kernel are alternatives unless both are launched, and a kernel has ended
/// before the next in its stream starts.
bool HandOffs::mayRunTogether(EventId write, EventId read) {
  unsigned writer = context[write].entry;
  unsigned reader = context[read].entry;
  if (writer == reader || context.isHosts(write) || context.isHosts(read) ||
      context.sharing.mayBeAcrossDevices(read))
    return true;
  if (context.graph.entries[writer].written == context.graph.entries[reader].written &&
      !context.shapes.isLaunched(reader))
    return false;
  auto [entry, isNew] = together.try_emplace({writer, reader});
  if (!isNew)
    return entry->second;
  auto endsBefore = [&](const Launch *first, const Launch *second) {
    return first->isInDefaultStream && second->isInDefaultStream &&
           context.flow.mayLead(first->event, second->event) &&
           context.flow.leads(first->event, second->event, [&](EventId id) {
             return context[id].kind == Event::Kind::Unknown ||
                    context[id].kind == Event::Kind::SetDevice;
           });
  };
  llvm::ArrayRef<const Launch *> ofWriter = context.shapes.launchesOf(writer);
  llvm::ArrayRef<const Launch *> ofReader = context.shapes.launchesOf(reader);
  return entry->second = ofWriter.empty() || ofReader.empty() ||
                         !llvm::all_of(ofWriter, [&](const Launch *first) {
                           return llvm::all_of(ofReader, [&](const Launch *second) {
                             return endsBefore(first, second);
                           });
                         });
}

bool HandOffs::canRead(const Signal &signal, EventId write) {
  const analysis::Location &word = context.locations.of(context[signal.read]);
  return context.budget.spend() && context[write].writes &&
         (signal.waits() || context[write].isStrong()) && mayRunTogether(write, signal.read) &&
         context.sharing.mayBeWordOf(write, signal.read) && signals.opensAny(write, signal) &&
         (!word.isShared() || word.isFixed() ||
          context[write].address == context[signal.read].address ||
          context.conflicts.between(write, signal.read, Relation::SameBlock).answer !=
              analysis::Conflict::Answer::No);
}

const std::vector<EventId> &HandOffs::writersOf(const Signal &signal) {
  auto [entry, isNew] = writers.try_emplace(signal.read);
  std::vector<EventId> &found = entry->second;
  if (!isNew)
    return found;
  found = context.sharing.aliasesBeside(signal.read, Among::Writes);
  if (openWaits.contains(signal.read))
    llvm::append_range(found, context.sharing.aliasesElsewhere(signal.read, Among::Writes));
  std::erase_if(found, [&](EventId write) { return !canRead(signal, write); });
  return found;
}

const std::vector<const Signal *> &HandOffs::signalsBeside(EventId write) {
  llvm::ArrayRef<EventId> aliases = context.sharing.aliasesBeside(write);
  auto [entry, isNew] = signalsAmong.try_emplace(aliases.empty() ? nullptr : aliases.data());
  for (EventId read : isNew ? aliases : llvm::ArrayRef<EventId>())
    if (const Signal *signal = signals.find(read))
      entry->second.push_back(signal);
  return entry->second;
}

bool HandOffs::mayHaveReaders(EventId write) {
  if (!context[write].writes || signals.all().empty())
    return false;
  return !signalsBeside(write).empty() ||
         llvm::any_of(context.sharing.keysOf(write),
                      [&](analysis::Sharing::Key key) { return openWaitsByKey.contains(key); });
}

const HandOffs::Readers &HandOffs::findReaders(EventId write) {
  auto [entry, isNew] = readers.try_emplace(write);
  auto &[all, waiting] = entry->second;
  if (!isNew || !mayHaveReaders(write))
    return entry->second;
  all = signalsBeside(write);
  for (analysis::Sharing::Key key : context.sharing.keysOf(write))
    if (auto waits = openWaitsByKey.find(key); waits != openWaitsByKey.end())
      llvm::append_range(all, waits->second);
  std::ranges::sort(all, {}, &Signal::read);
  all.erase(llvm::unique(all), all.end());
  std::erase_if(all, [&](const Signal *signal) { return !canRead(*signal, write); });
  llvm::copy_if(all, std::back_inserter(waiting), [&](const Signal *signal) {
    return signal->waits() || signal->skipsIf || !relaysOf(*signal).empty();
  });
  return entry->second;
}

/// What lies beyond a grid-wide barrier of another kind is that barrier's to order.
bool HandOffs::isOrderedWith(EventId signal, EventId event, analysis::Direction direction) {
  bool isBackward = direction == analysis::Direction::Backward;
  auto passes = [this, signal, isBackward](const analysis::Step &step) {
    const Event &passed = context[step.event];
    const Signal *wait = signals.find(step.event);
    if (wait && wait->waits() && isBackward && !passed.writes)
      return !context.locations.of(passed).isFixed() || !isGridBarrier(*wait, signal);
    return !passed.waits() || passed.scope < ThreadScope::Cluster;
  };

  return (isBackward ? context.flow.mayLead(event, signal) : context.flow.mayLead(signal, event)) &&
         searches
             .try_emplace({signal, direction}, context.flow, analysis::Step{signal}, direction,
                          passes)
             .first->second.reaches(event);
}

bool HandOffs::isGridBarrier(const Signal &wait, EventId except) {
  return !context.sharing.mayAlias(wait.read, except) &&
         llvm::any_of(writersOf(wait), [&](EventId write) {
           return write < wait.read && context[write].entry == context[wait.read].entry &&
                  context[write].rmw != RmwKind::None && context[write].rmw != RmwKind::Exchange;
         });
}

bool HandOffs::isSynchronisationWord(EventId access) {
  auto synchronises = [&](EventId other) {
    const Signal *signal = signals.find(other);
    return signal && (signal->waits() || context[other].writes) &&
           context.sharing.mayBeWordOf(access, other);
  };
  return llvm::any_of(context.sharing.aliasesBeside(access), synchronises) ||
         llvm::any_of(readersOf(access),
                      [&](const Signal *reader) { return synchronises(reader->read); });
}

bool HandOffs::publishes(EventId write, EventId payload) {
  const Event &access = context[payload];
  llvm::SmallVector<TermId> inOffset = context.locations.of(access).offset.atoms();
  return context[write].value &&
         llvm::any_of(context.forms.polynomialOf(context[write].value).atoms(), [&](TermId atom) {
           return llvm::is_contained(inOffset, atom) ||
                  context.forms.mentions(access.address, atom);
         });
}

bool HandOffs::needsOrder(const HandOff &handOff) {
  const Event &before = context[handOff.before];
  const Event &after = context[handOff.after];
  auto isWord = [&](EventId access, EventId word) {
    return context.isHosts(access) ? context.locations.of(context[access]).places ==
                                         context.locations.of(context[word]).places
                                   : context.sharing.mayBeWordOf(access, word);
  };
  if ((!before.writes && !after.writes) || isWord(handOff.before, handOff.write) ||
      isWord(handOff.after, handOff.signal->read))
    return false;
  // Two stores at places that are worked out from data are most likely to each one's own results.
  if (!before.reads && !after.reads && context.values.has(before.address, analysis::ByMemory) &&
      context.values.has(after.address, analysis::ByMemory) &&
      !context.locations.of(after).isFixed() && !isLock(handOff.signal->read))
    return false;
  if (!before.isStrong() || !after.isStrong())
    return true;
  // A lock is there to keep one holder's stores apart from the next one's.
  auto stores = [](const Event &access) { return access.writes && !access.reads; };
  if ((stores(before) || stores(after)) && isLock(handOff.signal->read) &&
      !isSynchronisationWord(handOff.before) && !isSynchronisationWord(handOff.after))
    return true;
  // Atomic updates commute, so only collecting their result needs an order.
  bool collects =
      after.reads &&
      (!after.writes || (after.rmw == RmwKind::Exchange && context.values.isUsed(handOff.after)));
  // An update whose result is used draws from a counter, whose total only a ticket or a wait hands
  // on.

  bool onlyDraws = before.reads && context.values.isUsed(handOff.before) &&
                   !handOff.signal->waits() && !counts(context[handOff.signal->read].rmw);
  return before.writes && collects && !onlyDraws &&
         !isSynchronisationWord(context.isHosts(handOff.after) ? handOff.before : handOff.after);
}

/// What a function with no caller in sight gets by reference is likely a thread's own variable,
/// unless the signal is in it too.
bool HandOffs::isCallersOwn(const analysis::Location &payload, EventId word) {
  const std::vector<analysis::Place> &signal = context.locations.of(context[word]).places;
  return llvm::all_of(payload.places, [&](const analysis::Place &place) {
    Term root = context.graph.terms[place.root];
    return root.op == Op::Parameter && context.graph.symbols[root.value].isReference &&
           llvm::none_of(signal,
                         [&](const analysis::Place &other) { return other.root == place.root; });
  });
}

/// Whether a ticket that lets the reader get to this signal already hands the payload over.
bool HandOffs::belongsToOuterTicket(const HandOff &handOff) {
  EventId read = handOff.signal->read;
  return llvm::any_of(context.values.sources(context[read].guard), [&](EventId source) {
    const Signal *ticket = signals.find(source);
    return ticket && source < read && !ticket->waits() && context[source].writes &&
           !context.sharing.mayAlias(source, read) && !signals.gate(*ticket, handOff.before) &&
           signals.gate(*ticket, handOff.after) &&
           link(handOff.before, source, *ticket, handOff.after);
  });
}

/// Asks the conflict query whether the payload's two ends meet, in threads that the signal joins.
bool HandOffs::changesHands(HandOff &handOff) {
  EventId read = handOff.signal->read;
  auto meets = [&](Relation relation) {
    handOff.conflict =
        relation == Relation::OtherBlock && !handOff.relay
            ? context.conflicts.across(handOff.before, handOff.after, handOff.write, read)
            : context.conflicts.between(handOff.before, handOff.after, relation);
    handOff.isInBlock = relation == Relation::SameBlock;
    return handOff.conflict.isPossible();
  };
  Span span = spanOf(handOff.write, read);
  if (span.surelyInBlock)
    return meets(Relation::SameBlock);
  // Most buffers are each GPU's own, and a signal from a peer has no bearing on those.
  bool mayBePeers =
      context[handOff.before].entry != context[handOff.after].entry ||
      llvm::any_of(std::array{handOff.before, handOff.after}, [&](EventId access) {
        return context.sharing.mayBeAcrossDevices(access) || !tableEntriesOf(access).empty();
      });
  if (span.demanded == ThreadScope::System && mayBePeers && meets(Relation::OtherGpu))
    return true;
  if (span.demanded == ThreadScope::System && !mayBePeers &&
      tableEntriesOf(handOff.write) != tableEntriesOf(read))
    return false;
  if (meets(Relation::OtherBlock))
    return true;
  auto isKey = [&](TermId atom) {
    return llvm::any_of(context.locations.of(context[read]).offset.atoms(),
                        [&](TermId key) { return mentions(context.graph, atom, key); });
  };
  if (handOff.conflict.doubt == analysis::Conflict::Doubt::Presumed &&
      sharesKey(handOff.write, read) &&
      llvm::any_of(context.locations.of(context[handOff.after]).offset.atoms(), isKey)) {
    handOff.conflict = {analysis::Conflict::Answer::Unknown,
                        "they have the key that picks the signal",
                        analysis::Conflict::Doubt::NotModelled};
    return true;
  }
  return (span.demanded == ThreadScope::Block || handOff.gate.kind == Gate::Kind::Wait) &&
         context.conflicts.mayMeet(handOff.write, read, Relation::SameBlock) &&
         meets(Relation::SameBlock);
}

/// A quick test, which spares the search for the payload's other end.
bool HandOffs::mayCarry(EventId payload, EventId write, EventId read) {
  const analysis::Location &location = context.locations.of(context[payload]);
  return !location.isShared() || spanOf(write, read).surelyInBlock;
}

/// The accesses beside a signal that may conflict with one.
llvm::ArrayRef<EventId> HandOffs::rivalsOf(EventId access, EventId signal) {
  return context.sharing.aliasesIn(context[signal].entry, access,
                                   context[access].writes ? Among::All : Among::Writes);
}

/// Tells the last to arrive, who takes over the others' work, from the first to claim a slot.
bool HandOffs::suitsTicket(const HandOff &handOff) {
  const Event &before = context[handOff.before];
  const Event &after = context[handOff.after];
  const analysis::Location &word = context.locations.of(context[handOff.signal->read]);
  bool readsResult = before.writes && after.reads;
  if (!readsResult && !word.isFixed())
    return false;
  bool followsClaim =
      llvm::any_of(context.sharing.aliasesBeside(handOff.write, Among::Strong), [&](EventId other) {
        const Signal *claim = signals.find(other);
        return claim && context[other].writes &&
               (context.values.flowsFrom(before.address, other) ||
                signals.gate(*claim, handOff.before));
      });
  if (!followsClaim)
    return true;
  // Climbing a tree, the second child to arrive reads what the first wrote for their parent.
  return readsResult && !after.writes &&
         context.locations.of(before).offset != context.locations.of(after).offset &&
         llvm::any_of(word.offset.atoms(), [&](TermId atom) {
           return context.forms.mentions(after.address, atom) ||
                  llvm::is_contained(context.locations.of(after).offset.atoms(), atom);
         });
}

bool HandOffs::suitsGate(const HandOff &handOff) {
  const Event &write = context[handOff.write];
  const Event &read = context[handOff.signal->read];
  bool readsResult = context[handOff.before].writes && context[handOff.after].reads;
  if (handOff.gate.kind == Gate::Kind::Wait)
    return true;
  if (isExtremum(write.rmw))
    return false;
  if (handOff.gate.kind == Gate::Kind::Address)
    return readsResult && publishes(handOff.write, handOff.before);
  if (!read.writes) {
    bool isFlag = write.mode == AccessMode::Atomic || context.graph.terms.constantOf(write.value);
    return readsResult && !signals.isUpdate(handOff.write) &&
           (isFlag || publishes(handOff.write, handOff.before));
  }
  bool triesLock = read.rmw == RmwKind::CompareAndSwap || read.rmw == RmwKind::Exchange ||
                   (isBitwise(read.rmw) && write.value != read.value);
  if (triesLock && !signals.find(handOff.write))
    return true;
  return (!triesLock || readsResult) && suitsTicket(handOff);
}

std::vector<std::pair<EventId, const Signal *>> HandOffs::relaysOf(const Signal &signal) {
  auto [entry, isNew] = relays.try_emplace(signal.read);
  if (!isNew || signal.waits() || !context[signal.read].writes)
    return entry->second;
  for (const Signal &wait : signals.in(context.graph.entries[context[signal.read].entry].events))
    if (context.budget.spend() && wait.waits() && !context.sharing.mayAlias(wait.read, signal.read))
      for (EventId write : writersOf(wait))
        if (context[write].entry == context[signal.read].entry &&
            signals.gate(signal, write).kind == Gate::Kind::Branch)
          entry->second.emplace_back(write, &wait);
  return entry->second;
}

std::optional<HandOff> HandOffs::link(EventId before, EventId write, const Signal &signal,
                                      EventId after) {
  HandOff handOff{before, write, &signal, after};
  // Two strong accesses do not race, so only a path shows that a signal is meant to order them.
  auto isBeside = [&](EventId word, EventId data) {
    return !(context[before].isStrong() && context[after].isStrong()) &&
           llvm::binary_search(accessesBeside(word), data);
  };
  if (!context.budget.spend(8) || context[after].entry != context[signal.read].entry ||
      context[before].entry != context[write].entry || !needsOrder(handOff) ||
      isCallersOwn(context.locations.of(context[before]), write) ||
      (!isOrderedWith(write, before, analysis::Direction::Backward) && !isBeside(write, before)) ||
      (!isOrderedWith(signal.read, after, analysis::Direction::Forward) &&
       !isBeside(signal.read, after)))
    return std::nullopt;

  handOff.gate = signals.gate(signal, after);
  if (handOff.gate && signals.opens(write, signal, handOff.gate) && suitsGate(handOff) &&
      !belongsToLock(handOff) && changesHands(handOff) && !belongsToOuterTicket(handOff))
    return handOff;
  for (auto [relay, wait] : relaysOf(signal)) {
    handOff.gate = {Gate::Kind::Wait, signals.gate(signal, relay).condition};
    handOff.relay = relay;
    if (isOrderedWith(wait->read, after, analysis::Direction::Forward) &&
        signals.gate(*wait, after) && signals.opens(write, signal, handOff.gate) &&
        changesHands(handOff) && !belongsToOuterTicket(handOff))
      return handOff;
  }
  return std::nullopt;
}

std::optional<HandOff> HandOffs::completeFromWriter(EventId before, EventId write) {
  const auto &[all, waiting] = findReaders(write);
  for (const Signal *signal : waiting)
    if (context.budget.spend() && mayCarry(before, write, signal->read))
      for (EventId after : rivalsOf(before, signal->read))
        if (std::optional<HandOff> handOff = link(before, write, *signal, after))
          return handOff;
  if (all.size() == waiting.size())
    return std::nullopt;
  for (EventId after : rivalsOf(before, write))
    for (TermId term : {context[after].guard, context[after].address})
      if (context.budget.spend() && context.values.has(term, analysis::ByStrongRead))
        for (EventId read : context.values.sources(term))
          if (std::ranges::binary_search(all, read, {}, &Signal::read) &&
              mayCarry(before, write, read))
            if (std::optional<HandOff> handOff = link(before, write, *signals.find(read), after))
              return handOff;
  return std::nullopt;
}

std::optional<HandOff> HandOffs::deliveredTo(EventId after) {
  for (const Signal &signal : signals.in(context.graph.entries[context[after].entry].events))
    if (context.budget.spend() && context.flow.mayLead(signal.read, after))
      if (std::optional<HandOff> handOff = completeFromReader(signal, after))
        return handOff;
  return std::nullopt;
}

std::optional<HandOff> HandOffs::completeFromReader(const Signal &signal, EventId after) {
  bool isRelay = llvm::is_contained(llvm::make_first_range(relaysOf(signal)), after);
  if (!isRelay && !signals.gate(signal, after))
    return std::nullopt;
  for (EventId write : writersOf(signal)) {
    if (!context.budget.spend() || !mayCarry(after, write, signal.read))
      continue;
    if (!isRelay) {
      for (EventId before : rivalsOf(after, write))
        if (std::optional<HandOff> handOff = link(before, write, signal, after);
            handOff && !handOff->relay)
          return handOff;
      continue;
    }
    EventRange events = context.graph.entries[context[write].entry].events;
    for (EventId before = events.first; before < events.last; ++before)
      if (context[before].writes && isOrderedWith(write, before, analysis::Direction::Backward))
        if (std::optional<HandOff> handOff = completeFromWriter(before, write);
            handOff && handOff->relay == after)
          return handOff;
  }
  return std::nullopt;
}

} // namespace fencelint::handoff
