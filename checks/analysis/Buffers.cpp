#include "checks/analysis/Buffers.h"

#include "llvm/ADT/StringMap.h"

namespace fencelint::analysis {
namespace {

using Kind = Event::Kind;

bool sharePlace(const Location &a, const Location &b) {
  return llvm::any_of(a.places, [&](const Place &one) {
    return llvm::any_of(b.places, [&](const Place &other) {
      return one.root == other.root && overlap(one.fields, other.fields);
    });
  });
}

/// The pointers from an array of them that an address goes by.
llvm::SmallVector<TermId> entriesOf(const Terms &terms, const Location &location) {
  llvm::SmallVector<TermId> atoms = location.offset.atoms();
  llvm::erase_if(atoms, [&](TermId atom) { return terms[atom].op != Op::Loaded; });
  return atoms;
}

/// Code that is out of sight may wait for the kernel too.
bool endsKernel(const Event &event) {
  return event.kind == Kind::HostWait || event.kind == Kind::Unknown;
}

} // namespace

Buffers::Buffers(EventGraph &graph, Flow &flow, Locations &locations, const Shapes &shapes)
    : graph(graph), flow(flow), locations(locations), shapes(shapes) {
  std::map<EventId, TermId> devices; // Each choice of one, and each entry point's start.
  std::set<unsigned> busyEntries;
  for (auto [id, event] : llvm::enumerate(graph.events)) {
    if (id == graph.entries[event.entry].events.first || event.kind == Kind::SetDevice)
      devices[id] = event.value ? event.value : graph.terms.constant(0);
    if (event.kind == Kind::Access || event.kind == Kind::SetDevice)
      busyEntries.insert(event.entry);
    if (event.kind == Kind::Access && !shapes.launchesOf(event.entry).empty())
      for (const Place &place : locations.of(event).places)
        roots[event.entry].insert(place.root);
  }

  std::map<std::tuple<unsigned, Place, Polynomial>, unsigned> numbers;
  for (const Launch &launch : graph.launches) {
    unsigned host = graph.events[launch.event].entry;
    for (auto [root, pointer] : bindings(launch)) {
      const Location &location = locations.of(pointer);
      noteOrigins(root, location, host);
      // Buffers that swap roles in a loop are never the same in one launch.
      if (location.places.size() != 1)
        continue;
      auto [entry, isNew] = numbers.try_emplace({host, location.places[0], location.offset}, count);
      count += isNew ? 1 : 0;
      add(root, entry->second);
      if (graph.terms[location.places[0].root].op == Op::Variable && location.offset.empty())
        add(location.places[0].root, entry->second);
    }
    if (busyEntries.contains(host))
      followHost(launch, std::prev(devices.upper_bound(launch.event))->second);
  }
  addLaunchesElsewhere();
  if (graph.hasPeers || !imported.empty())
    mirrorImports();
}

void Buffers::noteOrigins(TermId root, const Location &passed, unsigned host) {
  if (!passed.offset.empty())
    atOffsets.insert(root);
  for (const Place &place : passed.places) {
    allocations[root].insert(place.root);
    hosts[place.root] = host;
    // Another kernel may use a variable by its name.
    if (graph.terms[place.root].op == Op::Variable)
      allocations[place.root].insert(place.root);
    if (isImported(place.root))
      imported.insert(root);
  }
}

void Buffers::addLaunchesElsewhere() {
  llvm::StringMap<unsigned> numbers;
  for (const Entry &entry : graph.entries)
    for (const LaunchSummary &launch : entry.launchesElsewhere)
      for (auto [root, argument] : llvm::zip(entry.parameters, launch.arguments)) {
        if (argument.buffer.empty())
          continue;
        auto [number, isNew] = numbers.try_emplace(argument.buffer, count);
        count += isNew ? 1 : 0;
        add(root, number->second);
        if (argument.isPeers)
          imported.insert(root);
      }
}

bool Buffers::isImported(TermId root) const {
  if (imported.contains(root) || graph.imports.contains(root))
    return true;
  Term term = graph.terms[root];
  Term holder = term.op == Op::Loaded ? graph.terms[term.a] : term;
  if (holder.op == Op::Member || holder.op == Op::Field)
    return holder.value >= 0 && graph.fields[holder.value].isImported;
  return term.op == Op::Loaded && holder.op == Op::Variable &&
         graph.symbols[holder.value].isImported;
}

/// Each process runs the same code. So what one only writes of a peer's memory, that peer reads as
/// its own, and the other way round. Which buffer that is shows only by how the two are used.
void Buffers::mirrorImports() {
  struct Use {
    bool reads = false;
    bool writes = false;
    bool isStrong = false;
  };
  std::map<TermId, Use> uses;
  for (const Event &event : graph.events)
    if (event.kind == Kind::Access && graph.entries[event.entry].kind != Entry::Kind::Host &&
        !locations.of(event).isShared())
      for (const Place &place : locations.of(event).places) {
        Use &use = uses[place.root];
        use = {use.reads || !event.writes, use.writes || event.writes,
               use.isStrong || event.isStrong()};
      }
  for (const auto &[theirs, far] : uses) {
    if (!isImported(theirs) || far.reads == far.writes)
      continue;
    for (const auto &[own, near] : uses)
      if (!isImported(own) && graph.terms[own].op != Op::Variable &&
          near.isStrong == far.isStrong && near.reads != far.reads && near.writes != far.writes) {
        add(theirs, count);
        add(own, count++);
        acrossDevices.insert(own);
      }
  }
}

llvm::ArrayRef<unsigned> Buffers::of(TermId root) const {
  auto found = buffers.find(root);
  return found == buffers.end() ? llvm::ArrayRef<unsigned>() : llvm::ArrayRef(found->second);
}

bool Buffers::shareAllocation(TermId a, TermId b) const {
  auto one = allocations.find(a);
  auto other = allocations.find(b);
  return one != allocations.end() && other != allocations.end() &&
         llvm::any_of(one->second, [&](TermId root) { return other->second.contains(root); });
}

bool Buffers::isAllocatedInSight(TermId root) const {
  auto passed = allocations.find(root);
  return passed != allocations.end() &&
         llvm::all_of(passed->second, [&](TermId own) { return graph.allocations.contains(own); });
}

bool Buffers::mayShareAllocation(TermId a, TermId b) const {
  auto one = allocations.find(a);
  auto other = allocations.find(b);
  if (one == allocations.end() || other == allocations.end())
    return false;
  auto isUnknown = [&](TermId root) {
    return !graph.allocations.contains(root) &&
           !llvm::is_contained({Op::Parameter, Op::Field, Op::Variable}, graph.terms[root].op);
  };
  return llvm::any_of(one->second, [&](TermId x) {
    return llvm::any_of(other->second, [&](TermId y) {
      return x == y || isUnknown(x) || isUnknown(y) ||
             (hosts.at(x) != hosts.at(y) && graph.terms[x].op != Op::Variable &&
              graph.terms[y].op != Op::Variable &&
              !(graph.allocations.contains(x) && graph.allocations.contains(y)));
    });
  });
}

llvm::ArrayRef<Buffers::HostAccess> Buffers::hostAccessesTo(TermId root) const {
  auto found = hostAccesses.find(root);
  return found == hostAccesses.end() ? llvm::ArrayRef<HostAccess>() : llvm::ArrayRef(found->second);
}

void Buffers::add(TermId root, unsigned buffer) {
  if (!llvm::is_contained(buffers[root], buffer))
    buffers[root].push_back(buffer);
}

TermId Buffers::bind(TermId root, const Launch &launch, const Entry &kernel) {
  Term term = graph.terms[root];
  if (term.op == Op::Variable)
    return graph.symbols[term.value].kind == Symbol::Kind::Managed ? root : 0;
  if (term.op == Op::Field || term.op == Op::Element) {
    TermId whole = bind(term.a, launch, kernel);
    if (whole && term.op == Op::Field)
      return graph.terms.field(whole, term.value);
    return whole ? graph.terms.make(Op::Element, 0, whole) : 0;
  }
  for (auto [parameter, argument] : llvm::zip(kernel.parameters, launch.arguments))
    if (parameter == root)
      return argument;
  return 0;
}

std::vector<Buffers::Binding> Buffers::bindings(const Launch &launch) {
  std::vector<Binding> found;
  if (std::optional<unsigned> kernel = shapes.entryOf(launch))
    for (TermId root : roots[*kernel])
      if (TermId pointer = bind(root, launch, graph.entries[*kernel]))
        found.push_back({root, pointer});
  return found;
}

void Buffers::followHost(const Launch &launch, TermId device) {
  constexpr uint8_t onOtherDevice = 1;
  std::vector<Binding> own = bindings(launch);
  if (own.empty())
    return;
  // The host's copy of a buffer is often kept beside the device's.
  auto isSameEntry = [&](const Location &used, const Location &passed) {
    llvm::SmallVector<TermId> entries = entriesOf(graph.terms, passed);
    return llvm::all_of(entries, [&](TermId entry) {
      return llvm::is_contained(used.offset.atoms(), entry) ||
             !locations.of(graph.terms[entry].a).isFixed();
    });
  };
  std::set<EventId> seen;
  flow.search({launch.event}, Direction::Forward, [&](Step &step) {
    const Event &event = graph.events[step.event];
    if (event.kind == Kind::Access && seen.insert(step.event).second)
      for (auto [root, pointer] : own)
        if (const Location &passed = locations.of(pointer);
            sharePlace(locations.of(event), passed) && isSameEntry(locations.of(event), passed))
          hostAccesses[root].push_back({step.event, pointer});
    if (event.kind == Kind::SetDevice)
      step.marks = event.value != device || (event.loop >= 0 && variesIn(graph, device, event.loop))
                       ? onOtherDevice
                       : 0;
    if (event.kind == Kind::Launch && step.marks == onOtherDevice)
      matchAcrossDevices(launch,
                         *std::ranges::lower_bound(graph.launches, step.event, {}, &Launch::event));
    return !endsKernel(event);
  });
}

void Buffers::matchAcrossDevices(const Launch &first, const Launch &second) {
  int loop = &first == &second ? graph.events[first.event].loop : -1;
  auto varies = [&](TermId term) { return loop >= 0 && variesIn(graph, term, loop); };
  std::vector<Binding> theirs = bindings(second);
  for (const Binding &a : bindings(first)) {
    for (const Binding &b : theirs) {
      const Location &one = locations.of(a.pointer);
      const Location &other = locations.of(b.pointer);
      if (!sharePlace(one, other))
        continue;
      bool identical = one.places == other.places && one.offset == other.offset;
      // One device's `buffers[d]` is another's `buffers[1 - d]`.
      bool crossed = !identical && a.root != b.root && varies(a.pointer) && varies(b.pointer);
      if ((identical && !varies(a.pointer)) || crossed) {
        add(a.root, count);
        add(b.root, count++);
        acrossDevices.insert({a.root, b.root});
      }
    }
  }
  if (std::optional<unsigned> kernel = shapes.entryOf(first);
      kernel && first.kernel == second.kernel)
    for (auto [parameter, a, b] :
         llvm::zip(graph.entries[*kernel].parameters, first.arguments, second.arguments))
      if (a != b || varies(a))
        differByDevice.insert(parameter);
}

} // namespace fencelint::analysis
