// Puts each hand-off that a change touches to the memory model.

#include "checks/handoff/Reduction.h"
#include "checks/rules/tighten/TighteningAnalysis.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::tighten {
namespace {

using Predicate = llvm::function_ref<bool(EventId)>;

/// The path from an event to the nearest that is wanted, in program order. Empty if there is none.
std::vector<EventId> pathToNearest(analysis::AnalysisContext &context, EventId start,
                                   analysis::Direction direction, Predicate isWanted) {
  std::optional<EventId> nearest;
  context.flow.search({start}, direction, [&](const analysis::Step &step) {
    if (!nearest && step.event != start && isWanted(step.event))
      nearest = step.event;
    return !nearest;
  });
  if (!nearest)
    return {};
  return direction == analysis::Direction::Forward
             ? handoff::shortestPath(context, start, *nearest)
             : handoff::shortestPath(context, *nearest, start);
}

std::vector<EventId> joined(std::vector<EventId> first, llvm::ArrayRef<EventId> second) {
  if (first.empty() || second.empty())
    return {};
  llvm::append_range(first, second.drop_front());
  return first;
}

/// One side of a hand-off: a signal, an ordering point, and the payload beyond that.
std::vector<EventId> sideThrough(analysis::AnalysisContext &context, EventId signal, EventId point,
                                 analysis::Direction outwards) {
  std::vector<EventId> outer = pathToNearest(context, point, outwards, [&](EventId id) {
    return context[id].kind == Event::Kind::Access && !context.sharing.mayAlias(id, signal);
  });
  if (point == signal)
    return outer;
  return outwards == analysis::Direction::Forward
             ? joined(handoff::shortestPath(context, signal, point), outer)
             : joined(outer, handoff::shortestPath(context, point, signal));
}

Event amended(Event event, const RequiredOrdering &need) {
  event.scope = need.scope;
  event.isSequential = false;
  event.acquires = need.acquires;
  event.releases = need.releases;
  if (event.kind == Event::Kind::Fence && (need.foldsInto || !isOrderingPoint(event)))
    event.kind = Event::Kind::Join;
  if (need.isOneWay) {
    event.reads = !event.writes;
    event.isIdleUpdate = false;
    event.rmw = RmwKind::None;
  }
  return event;
}

handoff::GraphEdit amendmentFor(analysis::AnalysisContext &context,
                                const std::map<EventId, RequiredOrdering> &needs) {
  handoff::GraphEdit graphEdit;
  for (const auto &[id, need] : needs)
    if (need.keepReason == KeepReason::None)
      graphEdit.replaced[id] = amended(context[id], need);
  for (const RequiredOrdering &need : llvm::make_second_range(needs)) {
    if (!need.foldsInto)
      continue;
    Event &atomic =
        graphEdit.replaced.try_emplace(*need.foldsInto, context[*need.foldsInto]).first->second;
    atomic.acquires |= need.acquires;
    atomic.releases |= need.releases;
  }
  return graphEdit;
}

/// For each signal, its sides by way of the nearest ordering point, and of each that is changed.
std::vector<std::vector<EventId>> sidesOf(SignalWords &words, EventId signal,
                                          analysis::Direction outwards,
                                          const handoff::GraphEdit &graphEdit) {

  std::vector<std::vector<EventId>> sides;
  for (EventId point : words.points()) {
    bool isOnSide = outwards == analysis::Direction::Forward ? words.precedes(signal, point)
                                                             : words.precedes(point, signal);
    if (point == signal || (isOnSide && words.context[point].kind == Event::Kind::Fence))
      sides.push_back(sideThrough(words.context, signal, point, outwards));
  }
  // One that comes back to the signal's word holds a second hand-off, which has its own turn.
  std::erase_if(sides, [&](const std::vector<EventId> &side) {
    return llvm::count_if(side, [&](EventId id) {
             return llvm::is_contained(words.partners(signal), id);
           }) != 1;
  });
  auto rank = [&](const std::vector<EventId> &side) {
    bool isChanged =
        llvm::any_of(side, [&](EventId id) { return graphEdit.replaced.contains(id); });
    return std::tuple(!isChanged, side.size(), side);
  };
  llvm::sort(sides, [&](const auto &a, const auto &b) { return rank(a) < rank(b); });

  return sides;
}

} // namespace

void TighteningAnalysis::confirm(std::map<EventId, RequiredOrdering> &needs) {
  const handoff::GraphEdit graphEdit = amendmentFor(context, needs);
  auto check = [&](const handoff::Route &route) {
    std::vector<EventId> events = route.writer;
    llvm::append_range(events, route.reader);
    auto isChanged = [&](EventId id) { return graphEdit.replaced.contains(id); };
    if (llvm::any_of(events, isChanged) &&
        handoff::addsNoOutcome(context, route, graphEdit) != handoff::Proof::Holds)
      for (EventId id : llvm::make_filter_range(events, isChanged))
        needs[id] = {KeepReason::NotProved};
  };
  std::map<EventId, std::vector<std::vector<EventId>>> readingSides;
  for (EventId write : words.accesses()) {
    if (!context[write].writes || words.isLockAttempt(write))
      continue;
    auto writers = sidesOf(words, write, analysis::Direction::Backward, graphEdit);
    if (writers.empty())
      continue;
    ThreadScope span = words.isInShared(write) ? ThreadScope::Block : ThreadScope::Device;
    for (EventId read : words.readersOf(write)) {
      auto [known, isNew] = readingSides.try_emplace(read);
      if (isNew)
        known->second = sidesOf(words, read, analysis::Direction::Forward, graphEdit);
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

} // namespace fencelint::tighten
