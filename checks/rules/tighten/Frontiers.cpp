#include "checks/rules/tighten/Frontiers.h"

#include "checks/analysis/OwnRounds.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::tighten {
namespace {

enum Mark : uint8_t {
  Paired = 1,  ///< The access's own thread has released before it, or acquired after it.
  Crossed = 2, ///< A barrier came first, so what lies beyond may be another thread's.
};

} // namespace

llvm::ArrayRef<EventId> Frontiers::partnersOf(const Event &barrier) {
  auto [entry, isNew] = partners.try_emplace({barrier.entry, barrier.scope});
  std::vector<EventId> &all = entry->second;
  if (!isNew)
    return all;
  const Terms &terms = context.graph.terms;
  std::set<std::vector<TermId>> ways;
  bool isNamed = false;
  EventRange events = context.graph.entries[barrier.entry].events;
  for (EventId id : llvm::seq(events.first, events.last)) {
    const Event &other = context[id];
    if (!other.arrives() || other.scope != barrier.scope)
      continue;
    all.push_back(id);
    isNamed |= other.kind == Event::Kind::Arrive || other.barrier || other.participants;
    std::vector<TermId> divergent;
    for (TermId guard = other.guard; guard; guard = terms[guard].a)
      if (context.values.has(terms[guard].b, analysis::Divergent) ||
          analysis::hidesOwnRounds(context.graph, context.values, terms[guard].b))
        divergent.push_back(terms[guard].b);
    ways.insert(std::move(divergent));
  }
  if (ways.size() == 1 && !isNamed)
    all.clear();
  return all;
}

void Frontiers::search(EventId start, Direction direction,
                       llvm::function_ref<bool(analysis::Step &)> advance) {
  std::set<std::pair<ThreadScope, uint8_t>> met;
  for (std::vector<analysis::Step> work{{start}}; !work.empty();) {
    analysis::Step from = work.back();
    work.pop_back();
    context.flow.search(from, direction, [&](analysis::Step &step) {
      const Event &event = context[step.event];
      if (!advance(step))
        return false;
      if (event.arrives() && met.emplace(event.scope, step.marks).second)
        for (EventId partner : partnersOf(event))
          work.push_back({partner, step.marks});
      return true;
    });
  }
}

bool Frontiers::pass(EventId access, Direction direction, analysis::Step &step,
                     Frontier &frontier) {
  const Event &event = context[step.event];
  const Word &word = words.of(access);
  if (event.arrives() && step.marks != Paired)
    step.marks = Crossed;
  if (event.arrives() || !isOrderingPoint(event))
    return true;

  bool isOwnFence =
      event.kind == Event::Kind::Fence && ordersFrom(event, direction) &&
      (step.marks != Crossed || (words.facts.entries[event.entry].hasFixedNumbers &&
                                 context.conflicts.areOfOneThread(access, step.event)));
  bool spansWord = event.kind == Event::Kind::Fence && event.scope >= word.span;
  frontier.isOrdered |= event.kind == Event::Kind::Fence && ordersFrom(event, direction);
  if (event.isSequential) {
    frontier.nearest.insert(step.event);
    frontier.points.insert(step.event);
    if (!isOwnFence && step.marks != Paired)
      frontier.unpaired.insert(step.event);
    if (spansWord)
      return false;
  }
  if (isOwnFence && spansWord)
    step.marks = Paired;
  // The order goes on in whatever thread synchronises with this point.
  if (direction == Direction::Backward ? event.acquires : event.releases)
    for (EventId point : words.groups()[word.group].points)
      if (context.budget.spend() && context[point].isSequential) {
        frontier.points.insert(point);
        if (step.marks != Paired)
          frontier.unpaired.insert(point);
      }
  return true;
}

const Frontier &Frontiers::of(EventId access, Direction direction) {
  auto [entry, isNew] = known.try_emplace({access, direction});
  Frontier &frontier = entry->second;
  if (!isNew)
    return frontier;
  const Event &event = context[access];
  frontier.isOrdered = ordersFrom(event, direction);
  if (event.isSequential)
    frontier.nearest = frontier.points = {access};
  search(access, direction, [&](analysis::Step &step) {
    if (ordersFrom(event, direction))
      step.marks = Paired;
    return pass(access, direction, step, frontier);
  });
  return frontier;
}

} // namespace fencelint::tighten
