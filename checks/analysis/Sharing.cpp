#include "checks/analysis/Sharing.h"

#include <numeric>

namespace fencelint::analysis {
namespace {

/// An access of unknown size may reach to the end of its buffer.
int64_t extentOf(const Event &access) { return access.size ? access.size : INT32_MAX; }

bool bytesOverlap(int64_t a, const Event &first, int64_t b, const Event &second) {
  int64_t apart = *fold(Op::Add, {}, a, *fold(Op::Multiply, {}, b, -1));
  return -extentOf(first) < apart && apart < extentOf(second);
}

} // namespace

Sharing::Sharing(EventGraph &graph, Budget &budget, Values &values, Locations &locations,
                 const Shapes &shapes, const Buffers &buffers)
    : graph(graph), budget(budget), values(values), locations(locations), shapes(shapes),
      buffers(buffers) {
  for (auto [id, event] : llvm::enumerate(graph.events)) {
    if (event.kind != Event::Kind::Access)
      continue;
    const Location &location = locations.of(event);
    for (Key key : keysOf(id)) {
      Bucket &bucket = buckets[key][event.entry];
      if (location.isFixed() && key.kind != Key::Kind::HostAccess) {
        bucket.fixed.emplace(location.offset.constant(), id);
        bucket.widest = std::max(bucket.widest, extentOf(event));
      } else {
        bucket.moving.push_back(id);
      }
    }
  }
}

bool Sharing::isHosts(EventId access) const {
  return graph.entries[graph.events[access].entry].kind == Entry::Kind::Host;
}

/// With no launch to go by, two functions' parameters of one name are taken for one buffer, and so
/// are the pointers in one field.
std::optional<Sharing::Key> Sharing::likenessOf(TermId root) {
  Term term = graph.terms[root];
  if (term.op == Op::Parameter)
    return Key{Key::Kind::Name,
               names.try_emplace(graph.symbols[term.value].name, names.size()).first->second};
  if (term.op == Op::Loaded && graph.terms[term.a].op == Op::Member)
    return Key{Key::Kind::Holder, graph.terms[term.a].value};
  return term.op == Op::Field ? std::optional(Key{Key::Kind::Holder, term.value}) : std::nullopt;
}

std::set<Sharing::Key> Sharing::keysOf(EventId access) {
  if (isHosts(access))
    return {{Key::Kind::HostAccess, access}};
  std::set<Key> keys;
  for (const Place &place : locations.of(graph.events[access]).places) {
    keys.insert({Key::Kind::Root, place.root});
    for (unsigned buffer : buffers.of(place.root))
      keys.insert({Key::Kind::Buffer, buffer});
    for (const Buffers::HostAccess &other : buffers.hostAccessesTo(place.root))
      keys.insert({Key::Kind::HostAccess, other.event});
    if (std::optional<Key> likeness = likenessOf(place.root))
      keys.insert(*likeness);
    if (!place.fields.empty())
      keys.insert({Key::Kind::Field, place.fields.back()});
  }
  return keys;
}

bool Sharing::rootsMatch(TermId a, TermId b, bool goByName) {
  if (a == b || llvm::any_of(buffers.of(a), [&](unsigned buffer) {
        return llvm::is_contained(buffers.of(b), buffer);
      }))
    return true;
  return goByName && graph.terms[a].op == graph.terms[b].op && likenessOf(a) &&
         likenessOf(a) == likenessOf(b);
}

bool Sharing::hostMayAlias(EventId onDevice, EventId onHost) {
  const Event &first = graph.events[onDevice];
  const Event &second = graph.events[onHost];
  const Location &own = locations.of(first);
  const Location &hosts = locations.of(second);
  for (const Place &place : own.places) {
    for (auto [event, pointer] : buffers.hostAccessesTo(place.root)) {
      if (event != onHost)
        continue;
      const Location &passed = locations.of(pointer);
      std::vector<int64_t> fields = passed.places.front().fields;
      llvm::append_range(fields, place.fields);
      Polynomial apart = own.offset;
      apart.add(passed.offset);
      apart.add(hosts.offset, -1);
      if (own.isFixed() && apart.isConstant() ? bytesOverlap(apart.constant(), first, 0, second)
                                              : overlap(fields, hosts.places.front().fields))
        return true;
    }
  }
  return false;
}

bool Sharing::mayAlias(EventId a, EventId b) {
  budget.spend(4);
  if (isHosts(a) || isHosts(b))
    return isHosts(a) ? !isHosts(b) && hostMayAlias(b, a) : hostMayAlias(a, b);
  const Event &first = graph.events[a];
  const Event &second = graph.events[b];
  const Location &one = locations.of(first);
  const Location &other = locations.of(second);
  bool areFixed = one.isFixed() && other.isFixed();
  if ((areFixed && !bytesOverlap(one.offset.constant(), first, other.offset.constant(), second)) ||
      ((one.isShared() || other.isShared()) && first.entry != second.entry))
    return false;
  budget.spend(one.places.size() * other.places.size());
  bool unlaunched = first.entry != second.entry && (shapes.launchesOf(first.entry).empty() ||
                                                    shapes.launchesOf(second.entry).empty());
  for (const Place &x : one.places) {
    for (const Place &y : other.places) {
      if (((areFixed && x.root == y.root) || overlap(x.fields, y.fields)) &&
          rootsMatch(x.root, y.root, unlaunched))
        return true;
      // A pointer from memory may lead to any object of its type.
      bool untraced = unlaunched || graph.terms[x.root].op == Op::Loaded ||
                      graph.terms[y.root].op == Op::Loaded;
      if (untraced && !x.fields.empty() && x.fields == y.fields &&
          one.isShared() == other.isShared())
        return true;
    }
  }
  return false;
}

bool Sharing::isSuspectedAlias(EventId a, EventId b) {
  const Event &first = graph.events[a];
  const Event &second = graph.events[b];
  const Location &one = locations.of(first);
  const Location &other = locations.of(second);
  if (mayAlias(a, b))
    return true;
  bool goByName = first.entry != second.entry &&
                  (!one.isFixed() || !other.isFixed() ||
                   bytesOverlap(one.offset.constant(), first, other.offset.constant(), second));
  for (const Place &x : one.places)
    for (const Place &y : other.places)
      if (!rootsMatch(x.root, y.root, /*goByName=*/false) &&
          (buffers.shareAllocation(x.root, y.root) ||
           (overlap(x.fields, y.fields) && rootsMatch(x.root, y.root, goByName))))
        return true;
  return false;
}

bool Sharing::isTraced(TermId root) const {
  return llvm::is_contained({Op::Parameter, Op::Variable, Op::Field, Op::Element},
                            graph.terms[root].op);
}

bool Sharing::mayBeDisguisedAlias(EventId a, EventId b) {
  const Location &one = locations.of(graph.events[a]);
  const Location &other = locations.of(graph.events[b]);
  auto mayBeOne = [&](const Place &x, const Place &y) {
    if (!rootsMatch(x.root, y.root, /*goByName=*/false))
      return !one.isShared() &&
             (!isTraced(x.root) || !isTraced(y.root) || buffers.mayShareAllocation(x.root, y.root));
    auto [first, second] = llvm::mismatch(x.fields, y.fields);
    return first != x.fields.end() && second != y.fields.end() &&
           graph.fields[*first].record != graph.fields[*second].record &&
           !(one.isFixed() && other.isFixed() && x.root == y.root);
  };
  if (one.isShared() != other.isShared())
    return llvm::any_of((one.isShared() ? other : one).places, [&](const Place &place) {
      return llvm::is_contained({Op::Unknown, Op::Other}, graph.terms[place.root].op);
    });
  return llvm::any_of(one.places, [&](const Place &x) {
    return llvm::any_of(other.places, [&](const Place &y) { return mayBeOne(x, y); });
  });
}

bool Sharing::mayBeWordOf(EventId access, EventId signal) {
  if (!mayAlias(access, signal))
    return false;
  const Event &event = graph.events[access];
  const Location &own = locations.of(event);
  const Location &word = locations.of(graph.events[signal]);
  if (own.places != word.places && (own.isGuessed || word.isGuessed))
    return event.isStrong();
  if (own.places != word.places || event.entry != graph.events[signal].entry ||
      (own.isFixed() && word.isFixed()))
    return true;
  // A workspace is carved by offsets that all threads agree on.
  auto carving = [&](Polynomial offset) {
    std::erase_if(offset, [&](const auto &summand) {
      return llvm::any_of(summand.first, [&](TermId atom) {
        return values.traits(atom) != 0 || graph.terms[atom].op == Op::Element;
      });
    });
    return offset;
  };
  Polynomial apart = carving(own.offset);
  apart.add(carving(word.offset), -1);
  // A few words away is a neighbour's flag, unless it lies between two, as a record's data does.
  constexpr int64_t neighbourhood = 16;
  Polynomial moving = word.offset;
  moving.add(carving(word.offset), -1);
  int64_t stride = 0;
  for (int64_t coefficient : llvm::make_second_range(moving))
    stride = std::gcd(stride, coefficient);
  bool isNear = apart.isConstant() &&
                std::abs(apart.constant() / extentOf(event)) < neighbourhood &&
                (stride == 0 || apart.constant() % stride == 0);
  // An index is not negative, so it reaches a fixed word only from below.
  if (carving(word.offset) == word.offset)
    return apart.empty() || (event.isStrong() && (carving(own.offset) == own.offset ||
                                                  (isNear && apart.constant() < 0)));
  return event.isStrong() || isNear;
}

llvm::ArrayRef<EventId> Sharing::aliasesIn(unsigned entry, EventId access, Among among) {
  if (budget.isSpent())
    return {};
  const Event &event = graph.events[access];
  const Location &location = locations.of(event);
  std::optional<int64_t> offset =
      location.isFixed() ? std::optional(location.offset.constant()) : std::nullopt;
  auto [found, isNew] = aliases.try_emplace({event.entry, entry, among, location.places, offset,
                                             event.size, isHosts(access) ? access : 0});
  std::vector<EventId> &all = found->second;
  if (!isNew)
    return all;
  for (Key key : keysOf(access)) {
    auto bucket = buckets[key].find(entry);
    if (bucket == buckets[key].end())
      continue;
    const auto &[moving, fixed, widest] = bucket->second;
    llvm::append_range(all, moving);
    bool isNear = offset && std::abs(*offset / 2) < INT32_MAX;
    auto last = isNear ? fixed.lower_bound(*offset + extentOf(event)) : fixed.end();
    for (auto one = isNear ? fixed.upper_bound(*offset - widest) : fixed.begin(); one != last;
         ++one)
      all.push_back(one->second);
  }
  llvm::sort(all);
  all.erase(llvm::unique(all), all.end());
  std::erase_if(all, [&](EventId id) {
    const Event &other = graph.events[id];
    return (among == Among::Strong && !other.isStrong()) ||
           (among == Among::Writes && !other.writes) || !mayAlias(access, id);
  });
  return all;
}

std::vector<EventId> Sharing::aliasesElsewhere(EventId access, Among among) {
  std::set<unsigned> entries;
  for (Key key : keysOf(access))
    for (unsigned entry : llvm::make_first_range(buckets[key]))
      entries.insert(entry);
  entries.erase(graph.events[access].entry);
  std::vector<EventId> all;
  for (unsigned entry : entries)
    llvm::append_range(all, aliasesIn(entry, access, among));
  return all;
}

std::vector<EventId> Sharing::aliasesAnywhere(EventId access, Among among) {
  std::vector<EventId> all = aliasesBeside(access, among);
  llvm::append_range(all, aliasesElsewhere(access, among));
  return all;
}

void Sharing::noteRepeats(const Event &store) {
  auto note = [&](int64_t field, TermId value) {
    bool byThread = values.has(store.address, ByThreadIndex) && !values.has(value, Divergent);
    bool byRound = store.loop >= 0 && variesIn(graph, store.address, store.loop) &&
                   !variesIn(graph, value, store.loop);
    if ((byThread || byRound) && !graph.terms.constantOf(value))
      repeatedFields->insert(field);
  };
  if (Term address = graph.terms[store.address]; address.op == Op::Member)
    note(address.value, store.value);
  for (Term whole = graph.terms[store.value]; whole.op == Op::Update; whole = graph.terms[whole.a])
    note(whole.value, whole.b);
}

bool Sharing::isRepeatedInTable(EventId access) {
  if (!repeatedFields) {
    repeatedFields.emplace();
    for (const Event &event : graph.events)
      if (event.writes && !event.isStrong())
        noteRepeats(event);
  }
  const Location &location = locations.of(graph.events[access]);
  // The pointer must be all that could set two blocks apart.
  return location.offset.atoms().size() == 1 &&
         llvm::any_of(location.places, [&](const Place &place) {
           std::optional<Key> holder = likenessOf(place.root);
           return holder && holder->kind == Key::Kind::Holder &&
                  repeatedFields->contains(holder->value);
         });
}

bool Sharing::isSharedWithHost(EventId access) {
  const Location &own = locations.of(graph.events[access]);
  return llvm::any_of(own.places, [&](const Place &place) {
    return llvm::any_of(buffers.hostAccessesTo(place.root), [&](const Buffers::HostAccess &hosts) {
      const Event &other = graph.events[hosts.event];
      // Plain work on an array is taken to be on a part that the kernel leaves alone.
      return (other.isStrong() || (own.isFixed() && locations.of(other).isFixed())) &&
             mayAlias(access, hosts.event);
    });
  });
}

bool Sharing::mayBeAcrossDevices(EventId access) {
  return llvm::any_of(locations.of(graph.events[access]).places,
                      [&](const Place &place) { return buffers.isAcrossDevices(place.root); });
}

bool Sharing::isImported(EventId access) {
  return llvm::any_of(locations.of(graph.events[access]).places,
                      [&](const Place &place) { return buffers.isImported(place.root); });
}

bool Sharing::isSharedAcrossDevices(EventId a, EventId b) {
  if (!mayBeAcrossDevices(a))
    return false;
  const Polynomial &offset = locations.of(graph.events[a]).offset;
  return offset != locations.of(graph.events[b]).offset ||
         llvm::none_of(buffers.parametersThatDifferByDevice(), [&](TermId parameter) {
           return llvm::any_of(offset.atoms(), [&](TermId atom) {
             return !values.has(atom, ByMemory) && graph.terms[atom].op != Op::Loaded &&
                    mentions(graph, atom, parameter);
           });
         });
}

} // namespace fencelint::analysis
