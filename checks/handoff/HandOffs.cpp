#include "checks/handoff/HandOffs.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::handoff {

using Space = analysis::Location::Space;

const std::vector<EventId> &HandOffs::writersOf(const Signal &signal) {
  auto [entry, isNew] = writers.try_emplace(signal.read);
  std::vector<EventId> &own = entry->second;
  if (!isNew)
    return own;
  std::vector<EventId> elsewhere;
  for (EventId write : context.sharing.aliasesOf(signal.read)) {
    if (!context.flow.spend() || !context[write].writes ||
        !context.sharing.mayBeWordOf(write, signal.read) ||
        !(signal.waits() || context[write].isStrong()) || !signals.opensAny(write, signal))
      continue;
    (context[write].entry == context[signal.read].entry ? own : elsewhere).push_back(write);
  }
  // Kernels run one after another, unless one waits for what only the other writes.
  if (signal.waits() &&
      llvm::none_of(own, [&](EventId write) { return context[write].isStrong(); }))
    llvm::append_range(own, elsewhere);
  return own;
}

const std::vector<const Signal *> &HandOffs::readersOf(EventId write) {
  auto [entry, isNew] = knownReaders.try_emplace(write);
  std::vector<const Signal *> &readers = entry->second;
  if (!isNew)
    return readers;
  for (EventId read : context.sharing.aliasesOf(write))
    if (const Signal *signal = signals.find(read);
        signal && context.flow.spend() &&
        (context.isHosts(read)
             ? signal->waits() && signals.opens(write, *signal, signals.gateAfter(*signal))
             : llvm::is_contained(writersOf(*signal), write)))
      readers.push_back(signal);
  return readers;
}

Span HandOffs::spanOf(EventId write, EventId read) {
  constexpr Span block{ThreadScope::Block, ThreadScope::Block, true};
  if (context.isHosts(write) || context.isHosts(read) ||
      context.sharing.isSharedAcrossDevices(write, read))
    return {ThreadScope::System, ThreadScope::System};
  const analysis::Location &written = context.locations.of(context[write]);
  const analysis::Location &seen = context.locations.of(context[read]);
  if (seen.space == Space::Shared)
    return block;
  // The author's own choice of a wide atomic tells of sharing that we cannot see.
  auto isSystemAtomic = [&](EventId id) {
    return context[id].mode == AccessMode::Atomic && context[id].scope == ThreadScope::System;
  };
  ThreadScope safe =
      isSystemAtomic(write) || isSystemAtomic(read) ? ThreadScope::System : ThreadScope::Device;
  if (context[write].entry != context[read].entry)
    return {seen.space == Space::Global ? ThreadScope::Device : ThreadScope::Block, safe};

  std::optional<bool> manyBlocks = context.sharing.hasManyBlocks(context[read].entry);
  if (manyBlocks == false)
    return {ThreadScope::Block, safe, true};
  if (context.sharing.isPrivateToBlock(context[read]) && written.places == seen.places &&
      context.locations.blockPart(written.index) == context.locations.blockPart(seen.index)) {
    // `flags[blockIdx.x - 1]` is a neighbour's; `flags[base + warp - 1]` is likely this block's.
    bool byWarp = llvm::any_of(llvm::make_first_range(seen.index), [&](TermId atom) {
      return context.values.has(atom, analysis::ByThreadIndex) &&
             context.graph.terms[atom].op != Op::ThreadIndex;
    });
    if (written.index == seen.index || byWarp)
      return {ThreadScope::Block, safe, true};
  }
  return {manyBlocks && seen.space == Space::Global ? ThreadScope::Device : ThreadScope::Block,
          safe};
}

/// What lies beyond a grid-wide barrier of another kind is that barrier's to order.
bool HandOffs::isOrderedWith(EventId signal, EventId event, analysis::Direction direction) {
  auto [entry, isNew] = reaches.try_emplace({signal, direction});
  if (isNew)
    entry->second = context.flow.reach(signal, direction, [&](EventId id) {
      const Signal *wait = signals.find(id);
      if (wait && wait->waits() && direction == analysis::Direction::Backward &&
          !context[id].writes)
        return context.locations.of(context[id]).hasConstantIndex() && isGridBarrier(*wait, signal);
      return context[id].kind == Event::Kind::Opaque;
    });
  return entry->second.contains(event);
}

bool HandOffs::isGridBarrier(const Signal &wait, EventId except) {
  return !context.sharing.mayAlias(wait.read, except) &&
         llvm::any_of(writersOf(wait), [&](EventId write) {
           return write < wait.read && context[write].entry == context[wait.read].entry &&
                  context[write].rmw != RmwKind::None && context[write].rmw != RmwKind::Exchange;
         });
}

bool HandOffs::isSynchronisationWord(EventId access) {
  return llvm::any_of(context.sharing.aliasesOf(access), [&](EventId other) {
    const Signal *signal = signals.find(other);
    return signal && (signal->waits() || context[other].writes) &&
           context.sharing.mayBeWordOf(access, other);
  });
}

bool HandOffs::publishes(EventId write, EventId payload) {
  TermId address = context[payload].address;
  return llvm::any_of(
      analysis::Index(context.locations.indexOf(context[write].value)), [&](auto summand) {
        return summand.first && (context.locations.of(address).index.contains(summand.first) ||
                                 context.values.mentions(address, summand.first));
      });
}

bool HandOffs::conflict(const HandOff &handOff) {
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
  if (!before.isStrong() || !after.isStrong())
    return true;
  // Atomic updates commute, so only collecting their result needs an order.
  bool collects = after.reads && (!after.writes || after.rmw == RmwKind::Exchange);
  return before.writes && collects &&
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

/// Whether the payload is one thread's, or one block's when the signal is between blocks.
bool HandOffs::staysWithOwner(const HandOff &handOff) {
  const Event &before = context[handOff.before];
  const Event &after = context[handOff.after];
  const analysis::Location &first = context.locations.of(before);
  const analysis::Location &second = context.locations.of(after);
  Span span = spanOf(handOff.write, handOff.signal->read);
  bool inBlock = span.demanded == ThreadScope::Block;
  if ((first.space == Space::Shared && !span.surelyInBlock) || isCallersOwn(first, handOff.write))
    return true;
  if (before.entry != after.entry || first.places != second.places)
    return false;
  bool same = first.index == second.index;
  bool byThread = (context.locations.owners(first.index) & analysis::ByThreadIndex) != 0;
  if (same && byThread && (span.surelyInBlock || first.space == Space::Shared))
    return true;
  if (!context.sharing.isPrivateToBlock(before))
    return false;
  if (same)
    return byThread || !inBlock;
  return !inBlock && handOff.gate.kind != Gate::Kind::Wait &&
         context.locations.blockPart(first.index) == context.locations.blockPart(second.index);
}

/// Tells the last to arrive, who takes over the others' work, from the first to claim a slot.
bool HandOffs::suitsTicket(const HandOff &handOff) {
  const Event &before = context[handOff.before];
  const Event &after = context[handOff.after];
  const analysis::Location &word = context.locations.of(context[handOff.signal->read]);
  bool readsResult = before.writes && after.reads;
  if (!readsResult && !word.hasConstantIndex())
    return false;
  bool followsClaim = llvm::any_of(context.sharing.aliasesOf(handOff.write), [&](EventId other) {
    const Signal *claim = signals.find(other);
    return claim && context[other].writes &&
           (context.values.flowsFrom(before.address, other) ||
            signals.gate(*claim, handOff.before));
  });
  if (!followsClaim)
    return true;
  // Climbing a tree, the second child to arrive reads what the first wrote for their parent.
  return readsResult && !after.writes &&
         context.locations.of(before).index != context.locations.of(after).index &&
         llvm::any_of(llvm::make_first_range(word.index), [&](TermId atom) {
           return atom && (context.values.mentions(after.address, atom) ||
                           context.locations.of(after).index.contains(atom));
         });
}

bool HandOffs::suitsGate(const HandOff &handOff) {
  const Event &write = context[handOff.write];
  const Event &read = context[handOff.signal->read];
  bool readsResult = context[handOff.before].writes && context[handOff.after].reads;
  if (handOff.gate.kind == Gate::Kind::Wait)
    return true;
  if (write.rmw == RmwKind::Extremum)
    return false;
  if (handOff.gate.kind == Gate::Kind::Address)
    return readsResult && publishes(handOff.write, handOff.before);
  if (!read.writes) {
    bool isFlag = write.mode == AccessMode::Atomic || context.graph.terms.constantOf(write.value);
    return readsResult && !signals.isUpdate(handOff.write) &&
           (isFlag || publishes(handOff.write, handOff.before));
  }
  bool triesLock = read.rmw == RmwKind::CompareAndSwap || read.rmw == RmwKind::Exchange ||
                   (read.rmw == RmwKind::Bits && write.value != read.value);
  if (triesLock && !signals.find(handOff.write))
    return true;
  return (!triesLock || readsResult) && suitsTicket(handOff);
}

std::vector<std::pair<EventId, const Signal *>> HandOffs::relaysOf(const Signal &signal) {
  auto [entry, isNew] = relays.try_emplace(signal.read);
  if (!isNew || signal.waits() || !context[signal.read].writes)
    return entry->second;
  for (const Signal &wait : llvm::make_second_range(signals.all()))
    if (wait.waits() && context[wait.read].entry == context[signal.read].entry &&
        !context.sharing.mayAlias(wait.read, signal.read))
      for (EventId write : writersOf(wait))
        if (context[write].entry == context[signal.read].entry &&
            signals.gate(signal, write).kind == Gate::Kind::Branch)
          entry->second.emplace_back(write, &wait);
  return entry->second;
}

std::optional<HandOff> HandOffs::link(EventId before, EventId write, const Signal &signal,
                                      EventId after) {
  HandOff handOff{before, write, &signal, after};
  if (!context.flow.spend(8) || context[after].entry != context[signal.read].entry ||
      context[before].entry != context[write].entry || !conflict(handOff) ||
      !isOrderedWith(write, before, analysis::Direction::Backward) ||
      !isOrderedWith(signal.read, after, analysis::Direction::Forward))
    return std::nullopt;

  handOff.gate = signals.gate(signal, after);
  if (handOff.gate && signals.opens(write, signal, handOff.gate) && suitsGate(handOff) &&
      !staysWithOwner(handOff) && !belongsToOuterTicket(handOff))
    return handOff;
  for (auto [relay, wait] : relaysOf(signal)) {
    handOff.gate = {Gate::Kind::Wait, signals.gate(signal, relay).condition};
    handOff.relay = relay;
    if (isOrderedWith(wait->read, after, analysis::Direction::Forward) &&
        signals.gate(*wait, after) && signals.opens(write, signal, handOff.gate) &&
        !staysWithOwner(handOff) && !belongsToOuterTicket(handOff))
      return handOff;
  }
  return std::nullopt;
}

std::optional<HandOff> HandOffs::completeFromWriter(EventId before, EventId write) {
  for (const Signal *signal : readersOf(write))
    for (EventId after : context.sharing.aliasesNear(before, signal->read))
      if (std::optional<HandOff> handOff = link(before, write, *signal, after))
        return handOff;
  return std::nullopt;
}

std::optional<HandOff> HandOffs::deliveredTo(EventId after) {
  constexpr unsigned nearest = 16;
  EventRange events = context.graph.entries[context[after].entry].events;
  auto candidate = signals.all().lower_bound(after);
  for (unsigned back = 0; back < nearest && candidate != signals.all().begin() &&
                          events.contains(std::prev(candidate)->first);
       ++back)
    --candidate;
  for (unsigned tried = 0;
       tried < 2 * nearest && candidate != signals.all().end() && events.contains(candidate->first);
       ++tried, ++candidate)
    if (std::optional<HandOff> handOff = completeFromReader(candidate->second, after))
      return handOff;
  return std::nullopt;
}

std::optional<HandOff> HandOffs::completeFromReader(const Signal &signal, EventId after) {
  bool isRelay = llvm::is_contained(llvm::make_first_range(relaysOf(signal)), after);
  for (EventId write : writersOf(signal)) {
    if (!isRelay) {
      for (EventId before : context.sharing.aliasesNear(after, write))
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
