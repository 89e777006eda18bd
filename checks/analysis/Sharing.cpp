#include "checks/analysis/Sharing.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace fencelint::analysis {
namespace {

using Kind = Event::Kind;

/// Launches are compared in pairs, so only this many that follow one count.
constexpr size_t launchWindow = 32;
/// Likewise accesses, so that a word with thousands costs no more for each than one with these.
constexpr size_t aliasWindow = 128;

bool overlap(llvm::ArrayRef<int64_t> a, llvm::ArrayRef<int64_t> b) {
  return a.take_front(b.size()) == b.take_front(a.size());
}

/// The `ByBlock` traits of the dimensions in which some launch may have several blocks.
unsigned launchedDimensions(llvm::ArrayRef<const Launch *> launches) {
  unsigned dimensions = 0;
  for (const Launch *launch : launches)
    for (auto [dimension, size] : llvm::enumerate(launch->grid))
      dimensions |= size == 1 ? 0U : ByBlockX << dimension;
  return dimensions;
}

bool sharePlace(const Location &a, const Location &b) {
  return llvm::any_of(a.places, [&](const Place &one) {
    return llvm::any_of(b.places, [&](const Place &other) {
      return one.root == other.root && overlap(one.fields, other.fields);
    });
  });
}

} // namespace

Sharing::Sharing(EventGraph &graph, Flow &flow, Values &values, Locations &locations)
    : graph(graph), flow(flow), values(values), locations(locations), usages(graph.entries.size()),
      constantIndices(graph.events.size()) {
  for (auto [index, entry] : llvm::enumerate(graph.entries)) {
    entryOf[entry.function] = index;
    readUsage(entry, usages[index]);
  }
  std::vector<const Launch *> launches;
  for (const Launch &launch : graph.launches) {
    if (auto entry = entryOf.find(launch.kernel); entry != entryOf.end()) {
      usages[entry->second].launches.push_back(&launch);
      launches.push_back(&launch);
    }
  }
  for (auto [index, launch] : llvm::enumerate(launches)) {
    followHost(*launch);
    for (const Launch *later : llvm::ArrayRef(launches).drop_front(index).take_front(launchWindow))
      if (graph.events[later->event].entry == graph.events[launch->event].entry)
        matchBuffers(*launch, *later, /*onOtherDevice=*/false);
  }
}

void Sharing::readUsage(const Entry &entry, Usage &usage) {
  llvm::DenseSet<TermId> seen;
  llvm::SmallVector<TermId> work;
  for (EventId id = entry.events.first; id < entry.events.last; ++id) {
    const Event &event = graph.events[id];
    llvm::append_values(work, event.address, event.value);
    usage.hasBlockBarrier |= event.kind == Kind::Barrier && event.scope == ThreadScope::Block;
    const Location &location = locations.of(event);
    for (const Place &place : location.places)
      usage.roots.insert(place.root);
    if (location.hasConstantIndex())
      constantIndices[id] = location.index.empty() ? 0 : location.index.at(0);
  }
  while (!work.empty()) {
    TermId id = work.pop_back_val();
    if (!id || !seen.insert(id).second)
      continue;
    Term term = graph.terms[id];
    usage.blockTraits |= term.op == Op::BlockIndex ? values.traits(id) : 0;
    usage.readsGridSize |= term.op == Op::GridSize;
    llvm::append_values(work, term.a, term.b, term.c);
  }
}

TermId Sharing::bind(TermId root, const Launch &launch) {
  Term term = graph.terms[root];
  if (term.op == Op::Variable)
    return graph.symbols[term.value].kind == Symbol::Kind::Managed ? root : 0;
  if (term.op == Op::Field || term.op == Op::Element) {
    TermId whole = bind(term.a, launch);
    if (whole && term.op == Op::Field)
      return graph.terms.field(whole, term.value);
    return whole ? graph.terms.make(Op::Element, 0, whole) : 0;
  }
  for (auto [parameter, argument] :
       llvm::zip(graph.entries[entryOf.at(launch.kernel)].parameters, launch.arguments))
    if (parameter == root)
      return argument;
  return 0;
}

std::vector<Sharing::Binding> Sharing::bindings(const Launch &launch) {
  std::vector<Binding> found;
  for (TermId root : usages[entryOf.at(launch.kernel)].roots)
    if (TermId pointer = bind(root, launch))
      found.push_back({root, pointer});
  return found;
}

void Sharing::matchBuffers(const Launch &first, const Launch &second, bool onOtherDevice) {
  int loop = &first == &second ? graph.events[first.event].loop : -1;
  auto varies = [&](TermId term) { return loop >= 0 && values.variesIn(term, loop); };
  std::vector<Binding> theirs = bindings(second);
  for (const Binding &a : bindings(first)) {
    for (const Binding &b : theirs) {
      const Location &one = locations.of(a.pointer);
      const Location &other = locations.of(b.pointer);
      if (!flow.spend() || !sharePlace(one, other))
        continue;
      bool identical = one.places == other.places && one.index == other.index;
      if (!onOtherDevice) {
        // Buffers that swap roles in a loop are never the same in one launch.
        if (identical && one.places.size() == 1)
          sameBuffer.insert(std::minmax(a.root, b.root));
        continue;
      }
      // One device's `buffers[d]` is another's `buffers[1 - d]`.
      bool crossed = !identical && a.root != b.root && varies(a.pointer) && varies(b.pointer);
      if ((identical && !varies(a.pointer)) || crossed) {
        sameBuffer.insert(std::minmax(a.root, b.root));
        acrossDevices.insert({a.root, b.root});
      }
    }
  }
  if (onOtherDevice && first.kernel == second.kernel)
    for (auto [parameter, a, b] : llvm::zip(graph.entries[entryOf.at(first.kernel)].parameters,
                                            first.arguments, second.arguments))
      if (a != b || varies(a))
        differsByDevice.insert(parameter);
}

void Sharing::followHost(const Launch &launch) {
  auto endsKernel = [&](EventId event) {
    return graph.events[event].kind == Kind::HostWait || graph.events[event].kind == Kind::Opaque;
  };
  TermId device = graph.terms.constant(0);
  for (EventId event = graph.entries[graph.events[launch.event].entry].events.first;
       event < launch.event; ++event)
    if (graph.events[event].kind == Kind::SetDevice)
      device = graph.events[event].value;

  std::vector<Binding> buffers = bindings(launch);
  for (EventId id : flow.reach(launch.event, Direction::Forward, endsKernel)) {
    const Event &event = graph.events[id];
    for (const Binding &buffer : buffers)
      if (event.kind == Kind::Access &&
          sharePlace(locations.of(event), locations.of(buffer.pointer)))
        touchedByHost.emplace(buffer.root, id);
    if (event.kind != Kind::SetDevice ||
        (event.value == device && !(event.loop >= 0 && values.variesIn(device, event.loop))))
      continue;
    llvm::DenseSet<EventId> there = flow.reach(id, Direction::Forward, [&](EventId next) {
      return endsKernel(next) || graph.events[next].kind == Kind::SetDevice;
    });
    for (const Launch &other : graph.launches)
      if (there.contains(other.event) && entryOf.contains(other.kernel))
        matchBuffers(launch, other, /*onOtherDevice=*/true);
  }
}

bool Sharing::rootsMatch(TermId a, TermId b, const Event &first, const Event &second) const {
  if (a == b || sameBuffer.contains(std::minmax(a, b)))
    return true;
  // With no launch to go by, two functions' parameters of one name are taken for one buffer.
  Term one = graph.terms[a];
  Term other = graph.terms[b];
  if (first.entry == second.entry || one.op != other.op ||
      (!usages[first.entry].launches.empty() && !usages[second.entry].launches.empty()))
    return false;
  if (one.op == Op::Parameter)
    return graph.symbols[one.value].name == graph.symbols[other.value].name;
  if (one.op == Op::Loaded)
    return graph.terms[one.a].op == Op::Member && graph.terms[other.a].op == Op::Member &&
           graph.terms[one.a].value == graph.terms[other.a].value;
  return one.op == Op::Field && one.value == other.value;
}

bool Sharing::placesAlias(const Event &first, const Event &second) {
  const Location &a = locations.of(first);
  const Location &b = locations.of(second);
  bool unlaunched = first.entry != second.entry &&
                    (usages[first.entry].launches.empty() || usages[second.entry].launches.empty());
  for (const Place &one : a.places) {
    for (const Place &other : b.places) {
      if (rootsMatch(one.root, other.root, first, second) && overlap(one.fields, other.fields))
        return true;
      // A pointer from memory may lead to any object of its type.
      bool untraced = unlaunched || graph.terms[one.root].op == Op::Loaded ||
                      graph.terms[other.root].op == Op::Loaded;
      if (untraced && !one.fields.empty() && one.fields == other.fields &&
          (a.space == Location::Space::Shared) == (b.space == Location::Space::Shared))
        return true;
    }
  }
  return false;
}

bool Sharing::mayAlias(EventId a, EventId b) {
  return (!constantIndices[a] || !constantIndices[b] || constantIndices[a] == constantIndices[b]) &&
         mayAliasAtSomeIndex(a, b);
}

bool Sharing::mayAliasAtSomeIndex(EventId a, EventId b) {
  auto isHosts = [&](EventId id) {
    return graph.entries[graph.events[id].entry].kind == Entry::Kind::Host;
  };
  if (isHosts(a))
    std::swap(a, b);
  const Location &one = locations.of(graph.events[a]);
  const Location &other = locations.of(graph.events[b]);
  if (isHosts(a) || !flow.spend())
    return false;
  if (isHosts(b))
    return llvm::any_of(one.places, [&](const Place &place) {
      return touchedByHost.contains({place.root, b}) &&
             overlap(place.fields, other.places.front().fields);
    });
  if (one.space == Location::Space::Shared && graph.events[a].entry != graph.events[b].entry)
    return false;
  return placesAlias(graph.events[a], graph.events[b]);
}

bool Sharing::mayBeWordOf(EventId access, EventId signal) {
  if (!mayAlias(access, signal))
    return false;
  const Location &own = locations.of(graph.events[access]);
  const Location &word = locations.of(graph.events[signal]);
  if (graph.events[access].mode == AccessMode::Atomic || own.places != word.places ||
      graph.events[access].entry != graph.events[signal].entry)
    return true;
  // A workspace is carved by offsets that all threads agree on.
  auto fixedPart = [&](Index index) {
    std::erase_if(index, [&](const auto &summand) {
      return values.traits(summand.first) != 0 || graph.terms[summand.first].op == Op::Element;
    });
    return index;
  };
  Index start = fixedPart(own.index);
  Index wordStart = fixedPart(word.index);
  if (wordStart == word.index)
    return start == wordStart || (graph.events[access].isStrong() && start == own.index);
  // A small constant is a neighbour's index.
  constexpr int64_t neighbourhood = 16;
  int64_t apart = std::exchange(start[0], 0) - std::exchange(wordStart[0], 0);
  return graph.events[access].isStrong() || (start == wordStart && std::abs(apart) < neighbourhood);
}

llvm::ArrayRef<EventId> Sharing::aliasesNear(EventId access, EventId pivot) {
  auto &byIndex = aliases[{graph.events[access].entry, locations.of(graph.events[access]).places}];
  auto [any, isNewPlace] = byIndex.try_emplace(std::nullopt);
  if (isNewPlace)
    for (auto [id, event] : llvm::enumerate(graph.events))
      if (event.kind == Kind::Access && mayAliasAtSomeIndex(access, id))
        any->second.push_back(id);
  // A list that the budget cut short must not answer a later search, which has a budget of its own.
  if (isNewPlace && !flow.spend(0)) {
    byIndex.clear();
    return {};
  }
  auto [own, isNewIndex] = byIndex.try_emplace(constantIndices[access]);
  if (isNewIndex)
    llvm::copy_if(any->second, std::back_inserter(own->second), [&](EventId id) {
      return !constantIndices[id] || constantIndices[id] == constantIndices[access];
    });

  llvm::ArrayRef<EventId> all = own->second;
  size_t middle = llvm::lower_bound(all, pivot) - all.begin();
  return all.take_front(std::max(middle + aliasWindow / 2, aliasWindow)).take_back(aliasWindow);
}

bool Sharing::isSharedWithHost(EventId access) {
  const Location &own = locations.of(graph.events[access]);
  return !touchedByHost.empty() && llvm::any_of(aliasesOf(access), [&](EventId id) {
    const Event &other = graph.events[id];
    // Plain work on an array is taken to be on a part that the kernel leaves alone.
    return graph.entries[other.entry].kind == Entry::Kind::Host &&
           (other.isStrong() || (own.hasConstantIndex() && locations.of(other).hasConstantIndex()));
  });
}

bool Sharing::mayBeAcrossDevices(EventId access) {
  return llvm::any_of(locations.of(graph.events[access]).places,
                      [&](const Place &place) { return acrossDevices.contains(place.root); });
}

bool Sharing::isSharedAcrossDevices(EventId a, EventId b) {
  const Location &one = locations.of(graph.events[a]);
  const Location &other = locations.of(graph.events[b]);
  if (!mayBeAcrossDevices(a))
    return false;
  return one.index != other.index || llvm::none_of(differsByDevice, [&](TermId parameter) {
           return llvm::any_of(llvm::make_first_range(one.index), [&](TermId atom) {
             return !values.has(atom, ByMemory) && values.mentions(atom, parameter);
           });
         });
}

std::optional<bool> Sharing::hasManyBlocks(unsigned entry) const {
  const Usage &usage = usages[entry];
  if (!usage.launches.empty())
    return launchedDimensions(usage.launches) != 0;
  return usage.blockTraits != 0 || usage.readsGridSize ? std::optional(true) : std::nullopt;
}

bool Sharing::mayBeOneWarp(unsigned entry) const {
  const Usage &usage = usages[entry];
  auto fits = [&](const Launch *launch) {
    auto [x, y, z] = launch->block;
    return x && y && z ? *x <= 32 && *y <= 32 && *z <= 32 && *x * *y * *z <= 32
                       : !usage.hasBlockBarrier;
  };
  return usage.launches.empty() ? !usage.hasBlockBarrier : llvm::all_of(usage.launches, fits);
}

bool Sharing::isPrivateToBlock(const Event &access) {
  unsigned owners = locations.owners(locations.of(access).index) & ByBlock;
  const Usage &usage = usages[access.entry];
  unsigned dimensions = usage.launches.empty() ? ByBlock : launchedDimensions(usage.launches);
  return owners != 0 && (usage.blockTraits & dimensions & ~owners) == 0;
}

} // namespace fencelint::analysis
