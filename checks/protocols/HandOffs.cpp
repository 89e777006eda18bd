#include "checks/protocols/HandOffs.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint {

using Space = Location::Space;

const std::vector<EventId> &HandOffs::writersOf(const Signal &signal) {
  auto [entry, isNew] = writers.try_emplace(signal.read);
  std::vector<EventId> &own = entry->second;
  if (!isNew)
    return own;
  std::vector<EventId> elsewhere;
  for (EventId write : model.sharing.aliasesOf(signal.read)) {
    if (!model.flow.spend() || !model[write].writes ||
        !model.sharing.mayBeWordOf(write, signal.read) ||
        !(signal.waits() || model[write].isStrong()) || !signals.opensAny(write, signal))
      continue;
    (model[write].entry == model[signal.read].entry ? own : elsewhere).push_back(write);
  }
  // Kernels run one after another, unless one waits for what only the other writes.
  if (signal.waits() && llvm::none_of(own, [&](EventId write) { return model[write].isStrong(); }))
    llvm::append_range(own, elsewhere);
  return own;
}

const std::vector<const Signal *> &HandOffs::readersOf(EventId write) {
  auto [entry, isNew] = knownReaders.try_emplace(write);
  std::vector<const Signal *> &readers = entry->second;
  if (!isNew)
    return readers;
  for (EventId read : model.sharing.aliasesOf(write))
    if (const Signal *signal = signals.find(read);
        signal && model.flow.spend() &&
        (model.isHosts(read)
             ? signal->waits() && signals.opens(write, *signal, signals.gateAfter(*signal))
             : llvm::is_contained(writersOf(*signal), write)))
      readers.push_back(signal);
  return readers;
}

Span HandOffs::spanOf(EventId write, EventId read) {
  constexpr Span block{ThreadScope::Block, ThreadScope::Block, true};
  if (model.isHosts(write) || model.isHosts(read) ||
      model.sharing.isSharedAcrossDevices(write, read))
    return {ThreadScope::System, ThreadScope::System};
  const Location &written = model.locations.of(model[write]);
  const Location &seen = model.locations.of(model[read]);
  if (seen.space == Space::Shared)
    return block;
  // The author's own choice of a wide atomic tells of sharing that we cannot see.
  auto isSystemAtomic = [&](EventId id) {
    return model[id].strength == Strength::Atomic && model[id].scope == ThreadScope::System;
  };
  ThreadScope safe =
      isSystemAtomic(write) || isSystemAtomic(read) ? ThreadScope::System : ThreadScope::Device;
  if (model[write].entry != model[read].entry)
    return {seen.space == Space::Global ? ThreadScope::Device : ThreadScope::Block, safe};

  std::optional<bool> manyBlocks = model.sharing.hasManyBlocks(model[read].entry);
  if (manyBlocks == false)
    return {ThreadScope::Block, safe, true};
  if (model.sharing.isPrivateToBlock(model[read]) && written.places == seen.places &&
      model.locations.blockPart(written.index) == model.locations.blockPart(seen.index)) {
    // `flags[blockIdx.x - 1]` is a neighbour's; `flags[base + warp - 1]` is likely this block's.
    bool byWarp = llvm::any_of(llvm::make_first_range(seen.index), [&](TermId atom) {
      return model.values.has(atom, ByThreadIndex) && model.graph.terms[atom].op != Op::ThreadIndex;
    });
    if (written.index == seen.index || byWarp)
      return {ThreadScope::Block, safe, true};
  }
  return {manyBlocks && seen.space == Space::Global ? ThreadScope::Device : ThreadScope::Block,
          safe};
}

/// What lies beyond a grid-wide barrier of another kind is that barrier's to order.
bool HandOffs::isOrderedWith(EventId signal, EventId event, Direction direction) {
  auto [entry, isNew] = reaches.try_emplace({signal, direction});
  if (isNew)
    entry->second = model.flow.reach(signal, direction, [&](EventId id) {
      const Signal *wait = signals.find(id);
      if (wait && wait->waits() && direction == Direction::Backward && !model[id].writes)
        return model.locations.of(model[id]).hasConstantIndex() && isGridBarrier(*wait, signal);
      return model[id].kind == Event::Kind::Opaque;
    });
  return entry->second.contains(event);
}

bool HandOffs::isGridBarrier(const Signal &wait, EventId except) {
  return !model.sharing.mayAlias(wait.read, except) &&
         llvm::any_of(writersOf(wait), [&](EventId write) {
           return write < wait.read && model[write].entry == model[wait.read].entry &&
                  model[write].change != Change::None && model[write].change != Change::Exchange;
         });
}

bool HandOffs::isSynchronisationWord(EventId access) {
  return llvm::any_of(model.sharing.aliasesOf(access), [&](EventId other) {
    const Signal *signal = signals.find(other);
    return signal && (signal->waits() || model[other].writes) &&
           model.sharing.mayBeWordOf(access, other);
  });
}

bool HandOffs::publishes(EventId write, EventId payload) {
  TermId address = model[payload].address;
  return llvm::any_of(Index(model.locations.indexOf(model[write].value)), [&](auto summand) {
    return summand.first && (model.locations.of(address).index.contains(summand.first) ||
                             model.values.mentions(address, summand.first));
  });
}

bool HandOffs::conflict(const HandOff &handOff) {
  const Event &before = model[handOff.before];
  const Event &after = model[handOff.after];
  auto isWord = [&](EventId access, EventId word) {
    return model.isHosts(access)
               ? model.locations.of(model[access]).places == model.locations.of(model[word]).places
               : model.sharing.mayBeWordOf(access, word);
  };
  if ((!before.writes && !after.writes) || isWord(handOff.before, handOff.write) ||
      isWord(handOff.after, handOff.signal->read))
    return false;
  if (!before.isStrong() || !after.isStrong())
    return true;
  // Atomic updates commute, so only collecting their result needs an order.
  bool collects = after.reads && (!after.writes || after.change == Change::Exchange);
  return before.writes && collects &&
         !isSynchronisationWord(model.isHosts(handOff.after) ? handOff.before : handOff.after);
}

/// What a function with no caller in sight gets by reference is likely a thread's own variable,
/// unless the signal is in it too.
bool HandOffs::isCallersOwn(const Location &payload, EventId word) {
  const std::vector<Place> &signal = model.locations.of(model[word]).places;
  return llvm::all_of(payload.places, [&](const Place &place) {
    Term root = model.graph.terms[place.root];
    return root.op == Op::Parameter && model.graph.symbols[root.value].isReference &&
           llvm::none_of(signal, [&](const Place &other) { return other.root == place.root; });
  });
}

/// Whether a ticket that lets the reader get to this signal already hands the payload over.
bool HandOffs::belongsToOuterTicket(const HandOff &handOff) {
  EventId read = handOff.signal->read;
  return llvm::any_of(model.values.sources(model[read].guard), [&](EventId source) {
    const Signal *ticket = signals.find(source);
    return ticket && source < read && !ticket->waits() && model[source].writes &&
           !model.sharing.mayAlias(source, read) && !signals.gate(*ticket, handOff.before) &&
           signals.gate(*ticket, handOff.after) &&
           link(handOff.before, source, *ticket, handOff.after);
  });
}

/// Whether the payload is one thread's, or one block's when the signal is between blocks.
bool HandOffs::staysWithOwner(const HandOff &handOff) {
  const Event &before = model[handOff.before];
  const Event &after = model[handOff.after];
  const Location &first = model.locations.of(before);
  const Location &second = model.locations.of(after);
  Span span = spanOf(handOff.write, handOff.signal->read);
  bool inBlock = span.demanded == ThreadScope::Block;
  if ((first.space == Space::Shared && !span.surelyInBlock) || isCallersOwn(first, handOff.write))
    return true;
  if (before.entry != after.entry || first.places != second.places)
    return false;
  bool same = first.index == second.index;
  bool byThread = (model.locations.owners(first.index) & ByThreadIndex) != 0;
  if (same && byThread && (span.surelyInBlock || first.space == Space::Shared))
    return true;
  if (!model.sharing.isPrivateToBlock(before))
    return false;
  if (same)
    return byThread || !inBlock;
  return !inBlock && handOff.gate.kind != Gate::Kind::Wait &&
         model.locations.blockPart(first.index) == model.locations.blockPart(second.index);
}

/// Tells the last to arrive, who takes over the others' work, from the first to claim a slot.
bool HandOffs::suitsTicket(const HandOff &handOff) {
  const Event &before = model[handOff.before];
  const Event &after = model[handOff.after];
  const Location &word = model.locations.of(model[handOff.signal->read]);
  bool readsResult = before.writes && after.reads;
  if (!readsResult && !word.hasConstantIndex())
    return false;
  bool followsClaim = llvm::any_of(model.sharing.aliasesOf(handOff.write), [&](EventId other) {
    const Signal *claim = signals.find(other);
    return claim && model[other].writes &&
           (model.values.flowsFrom(before.address, other) || signals.gate(*claim, handOff.before));
  });
  if (!followsClaim)
    return true;
  // Climbing a tree, the second child to arrive reads what the first wrote for their parent.
  return readsResult && !after.writes &&
         model.locations.of(before).index != model.locations.of(after).index &&
         llvm::any_of(llvm::make_first_range(word.index), [&](TermId atom) {
           return atom && (model.values.mentions(after.address, atom) ||
                           model.locations.of(after).index.contains(atom));
         });
}

bool HandOffs::suitsGate(const HandOff &handOff) {
  const Event &write = model[handOff.write];
  const Event &read = model[handOff.signal->read];
  bool readsResult = model[handOff.before].writes && model[handOff.after].reads;
  if (handOff.gate.kind == Gate::Kind::Wait)
    return true;
  if (write.change == Change::Extremum)
    return false;
  if (handOff.gate.kind == Gate::Kind::Address)
    return readsResult && publishes(handOff.write, handOff.before);
  if (!read.writes) {
    bool isFlag = write.strength == Strength::Atomic || model.graph.terms.constantOf(write.value);
    return readsResult && !signals.isUpdate(handOff.write) &&
           (isFlag || publishes(handOff.write, handOff.before));
  }
  bool triesLock = read.change == Change::CompareAndSwap || read.change == Change::Exchange ||
                   (read.change == Change::Bits && write.value != read.value);
  if (triesLock && !signals.find(handOff.write))
    return true;
  return (!triesLock || readsResult) && suitsTicket(handOff);
}

std::vector<std::pair<EventId, const Signal *>> HandOffs::relaysOf(const Signal &signal) {
  auto [entry, isNew] = relays.try_emplace(signal.read);
  if (!isNew || signal.waits() || !model[signal.read].writes)
    return entry->second;
  for (const Signal &wait : llvm::make_second_range(signals.all()))
    if (wait.waits() && model[wait.read].entry == model[signal.read].entry &&
        !model.sharing.mayAlias(wait.read, signal.read))
      for (EventId write : writersOf(wait))
        if (model[write].entry == model[signal.read].entry &&
            signals.gate(signal, write).kind == Gate::Kind::Branch)
          entry->second.emplace_back(write, &wait);
  return entry->second;
}

std::optional<HandOff> HandOffs::link(EventId before, EventId write, const Signal &signal,
                                      EventId after) {
  HandOff handOff{before, write, &signal, after};
  if (!model.flow.spend(8) || model[after].entry != model[signal.read].entry ||
      model[before].entry != model[write].entry || !conflict(handOff) ||
      !isOrderedWith(write, before, Direction::Backward) ||
      !isOrderedWith(signal.read, after, Direction::Forward))
    return std::nullopt;

  handOff.gate = signals.gate(signal, after);
  if (handOff.gate && signals.opens(write, signal, handOff.gate) && suitsGate(handOff) &&
      !staysWithOwner(handOff) && !belongsToOuterTicket(handOff))
    return handOff;
  for (auto [relay, wait] : relaysOf(signal)) {
    handOff.gate = {Gate::Kind::Wait, signals.gate(signal, relay).condition};
    handOff.relay = relay;
    if (isOrderedWith(wait->read, after, Direction::Forward) && signals.gate(*wait, after) &&
        signals.opens(write, signal, handOff.gate) && !staysWithOwner(handOff) &&
        !belongsToOuterTicket(handOff))
      return handOff;
  }
  return std::nullopt;
}

std::optional<HandOff> HandOffs::completeFromWriter(EventId before, EventId write) {
  for (const Signal *signal : readersOf(write))
    for (EventId after : model.sharing.aliasesNear(before, signal->read))
      if (std::optional<HandOff> handOff = link(before, write, *signal, after))
        return handOff;
  return std::nullopt;
}

std::optional<HandOff> HandOffs::deliveredTo(EventId after) {
  constexpr unsigned nearest = 16;
  EventRange events = model.graph.entries[model[after].entry].events;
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
      for (EventId before : model.sharing.aliasesNear(after, write))
        if (std::optional<HandOff> handOff = link(before, write, signal, after);
            handOff && !handOff->relay)
          return handOff;
      continue;
    }
    EventRange events = model.graph.entries[model[write].entry].events;
    for (EventId before = events.first; before < events.last; ++before)
      if (model[before].writes && isOrderedWith(write, before, Direction::Backward))
        if (std::optional<HandOff> handOff = completeFromWriter(before, write);
            handOff && handOff->relay == after)
          return handOff;
  }
  return std::nullopt;
}

} // namespace fencelint
