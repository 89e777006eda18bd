#include "checks/handoff/ThreadOrder.h"

namespace fencelint::handoff {
namespace {

using analysis::Joined;
using Query = analysis::Barriers::Query;

/// The first event that the payload's block may run, and that both tests accept. The first is
/// cheap.
std::optional<EventId> findInBlock(analysis::AnalysisContext &context, const Query &query,
                                   llvm::function_ref<bool(const Event &)> isOfKind,
                                   llvm::function_ref<bool(EventId)> accepts) {
  const Event &payload = context[query.payload];
  EventRange events = context.graph.entries[payload.entry].events;
  for (EventId id = events.first; id < events.last && context.budget.spend(); ++id)
    if (id != query.signal && isOfKind(context[id]) &&
        !context.threads.areInOtherBlocks(context[id], payload) && accepts(id))
      return id;
  return std::nullopt;
}

Query between(EventId payload, EventId signal, Query like) {
  like.payload = payload;
  like.signal = signal;
  like.scope = ThreadScope::Block;
  return like;
}

} // namespace

std::optional<EventId> partialBarrierFor(analysis::AnalysisContext &context, const Query &query) {
  return findInBlock(
      context, query, [](const Event &event) { return event.arrives() || event.waits(); },
      [&](EventId id) {
        return !context.barriers.isForAll(context[id], context[query.signal]) &&
               context.barriers.joinedAt(id, query) != Joined::No;
      });
}

bool mayHaveOtherSignal(analysis::AnalysisContext &context, const Signals &signals,
                        const Query &query) {
  auto answersForIt = [&](EventId id) {
    const Signal *read = signals.find(id);
    bool isOfSide =
        query.towardsSignal == analysis::Direction::Forward
            ? context[id].writes && !(read && read->waits()) && signals.isOnSignalsWord(id)
            : read != nullptr;
    return isOfSide && id != query.payload &&
           context.barriers.joinedAnywhere(between(query.payload, id, query)) != Joined::No;
  };
  return findInBlock(context, query, std::mem_fn(&Event::isStrong), answersForIt).has_value();
}

bool leavesThreadUnfenced(analysis::AnalysisContext &context, const Query &query,
                          llvm::function_ref<bool(EventId)> isFence) {
  auto orderedBetween = [&](EventId from, EventId to) {
    return context.barriers.orderedThreads(between(from, to, query), Joined::Unknown);
  };
  // Those that no barrier joins lack that first, and a fence only if there is none at all.
  analysis::ThreadSet left = context.barriers.orderedThreads(query, Joined::Unknown);
  return !findInBlock(
      context, query, [](const Event &event) { return event.acquires || event.releases; },
      [&](EventId id) {
        return orderedBetween(id, query.signal).any() && isFence(id) &&
               left.reset(orderedBetween(query.payload, id)).none();
      });
}

} // namespace fencelint::handoff
