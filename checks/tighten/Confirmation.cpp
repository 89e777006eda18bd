// Puts each hand-off that a change touches to the memory model.

#include "checks/proof/Reduction.h"
#include "checks/tighten/Slack.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>

namespace fencelint {
namespace {

using Predicate = llvm::function_ref<bool(EventId)>;

/// The path from an event to the nearest that is wanted, in program order. Empty if there is none.
std::vector<EventId> pathToNearest(Model &model, EventId start, Direction direction,
                                   Predicate isWanted) {
  std::set<EventId> seen;
  for (std::deque<EventId> work{start}; !work.empty(); work.pop_front()) {
    for (EventId id : model.flow.next(work.front(), direction)) {
      if (id != start && isWanted(id))
        return direction == Direction::Forward ? shortestPath(model, start, id)
                                               : shortestPath(model, id, start);
      if (seen.insert(id).second)
        work.push_back(id);
    }
  }
  return {};
}

std::vector<EventId> joined(std::vector<EventId> first, llvm::ArrayRef<EventId> second) {
  if (first.empty() || second.empty())
    return {};
  llvm::append_range(first, second.drop_front());
  return first;
}

/// One side of a hand-off: a signal, an ordering point, and the payload beyond that.
std::vector<EventId> sideThrough(Model &model, EventId signal, EventId point, Direction outwards) {
  std::vector<EventId> outer = pathToNearest(model, point, outwards, [&](EventId id) {
    return model[id].kind == Event::Kind::Access && !model.sharing.mayAlias(id, signal);
  });
  if (point == signal)
    return outer;
  return outwards == Direction::Forward ? joined(shortestPath(model, signal, point), outer)
                                        : joined(outer, shortestPath(model, point, signal));
}

Event amended(Event event, const Need &need) {
  event.scope = need.scope;
  event.isSequential = false;
  event.acquires = need.acquires;
  event.releases = need.releases;
  if (event.kind == Event::Kind::Fence && (need.foldsInto || !isOrderingPoint(event)))
    event.kind = Event::Kind::Join;
  if (need.isOneWay) {
    event.reads = !event.writes;
    event.isIdleUpdate = false;
    event.change = Change::None;
  }
  return event;
}

Amendment amendmentFor(Model &model, const std::map<EventId, Need> &needs) {
  Amendment amendment;
  for (const auto &[id, need] : needs)
    if (need.doubt == Doubt::None)
      amendment.replaced[id] = amended(model[id], need);
  for (const Need &need : llvm::make_second_range(needs)) {
    if (!need.foldsInto)
      continue;
    Event &atomic =
        amendment.replaced.try_emplace(*need.foldsInto, model[*need.foldsInto]).first->second;
    atomic.acquires |= need.acquires;
    atomic.releases |= need.releases;
  }
  return amendment;
}

/// For each signal, its sides by way of the nearest ordering point, and of each that is changed.
std::vector<std::vector<EventId>> sidesOf(SignalWords &words, EventId signal, Direction outwards,
                                          const Amendment &amendment) {
  constexpr size_t mostSides = 4;
  std::vector<std::vector<EventId>> sides;
  for (EventId point : words.points()) {
    bool isOnSide = outwards == Direction::Forward ? words.precedes(signal, point)
                                                   : words.precedes(point, signal);
    if (point == signal || (isOnSide && words.model[point].kind == Event::Kind::Fence))
      sides.push_back(sideThrough(words.model, signal, point, outwards));
  }
  // One that comes back to the signal's word holds a second hand-off, which has its own turn.
  std::erase_if(sides, [&](const std::vector<EventId> &side) {
    return llvm::count_if(side, [&](EventId id) {
             return llvm::is_contained(words.partners(signal), id);
           }) != 1;
  });
  auto rank = [&](const std::vector<EventId> &side) {
    bool isChanged =
        llvm::any_of(side, [&](EventId id) { return amendment.replaced.contains(id); });
    return std::tuple(!isChanged, side.size(), side);
  };
  llvm::sort(sides, [&](const auto &a, const auto &b) { return rank(a) < rank(b); });
  sides.resize(std::min(sides.size(), mostSides));
  return sides;
}

} // namespace

void Slack::confirm(std::map<EventId, Need> &needs) {
  const Amendment amendment = amendmentFor(model, needs);
  auto check = [&](const Route &route) {
    std::vector<EventId> events = route.writer;
    llvm::append_range(events, route.reader);
    auto isChanged = [&](EventId id) { return amendment.replaced.contains(id); };
    if (llvm::any_of(events, isChanged) && addsNoOutcome(model, route, amendment) != Proof::Holds)
      for (EventId id : llvm::make_filter_range(events, isChanged))
        needs[id] = {Doubt::NotProved};
  };
  std::map<EventId, std::vector<std::vector<EventId>>> readingSides;
  for (EventId write : words.accesses()) {
    if (!model[write].writes || words.isLockAttempt(write))
      continue;
    auto writers = sidesOf(words, write, Direction::Backward, amendment);
    if (writers.empty())
      continue;
    ThreadScope span = words.isInShared(write) ? ThreadScope::Block : ThreadScope::Device;
    for (EventId read : words.readersOf(write)) {
      auto [known, isNew] = readingSides.try_emplace(read);
      if (isNew)
        known->second = sidesOf(words, read, Direction::Forward, amendment);
      const auto &readers = known->second;
      if (readers.empty())
        continue;
      // Each side meets the other's shortest.
      for (const std::vector<EventId> &writer : writers)
        check({writer, readers.front(), span});
      for (const std::vector<EventId> &reader : llvm::drop_begin(readers))
        check({writers.front(), reader, span});
    }
  }
}

} // namespace fencelint
