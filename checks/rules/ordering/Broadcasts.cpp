#include "checks/rules/ordering/Broadcasts.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {
namespace {

bool tellsOf(analysis::AnalysisContext &context, const Event &store, EventId read) {
  return store.writes && !context.threads.isByAll(store) &&
         (context.values.flowsFrom(store.value, read) ||
          (context.values.flowsFrom(store.guard, read) &&
           context.graph.terms.constantOf(store.value)));
}

bool steers(analysis::AnalysisContext &context, EventId load) {
  EventRange later{load, context.graph.entries[context[load].entry].events.last};
  return context.budget.spend(later.last - later.first) &&
         llvm::any_of(llvm::seq(later.first, later.last), [&](EventId id) {
           return context.values.flowsFrom(context[id].guard, load) ||
                  context.values.flowsFrom(context[id].address, load);
         });
}

/// Leaders of several warps keep to their own only if each warp loads just what its leader stored.
ThreadScope scopeBetween(analysis::AnalysisContext &context, const Event &store,
                         const Event &load) {
  bool isInOneWarp =
      analysis::warpsOf(context.threads.runnersOf(store).threads).count() <= warpSize;
  return isInOneWarp || (store.address == load.address &&
                         context.values.has(store.address, analysis::Divergent))
             ? context.threads.barrierBetween(load, store).value_or(ThreadScope::Block)
             : ThreadScope::Block;
}

} // namespace

std::vector<BlockRace> unjoinedBroadcasts(Search &search, Parties &parties, EventId read) {
  analysis::AnalysisContext &context = search.context;
  std::vector<BlockRace> found;
  for (EventId store :
       llvm::seq(read + 1, context.graph.entries[context[read].entry].events.last)) {
    if (!context.budget.spend() || !tellsOf(context, context[store], read) ||
        context.sharing.mayBeWordOf(store, read))
      continue;
    for (EventId load : context.sharing.aliasesBeside(store)) {
      // A signal has a link of its own, and an earlier load is not meant to hear of this read.
      if (!context.budget.spend() || !context[load].reads || context[load].writes ||
          search.signals.find(load) || (load < store && context.flow.leads(load, store)) ||
          !context.conflicts.mayMeet(store, load, analysis::Relation::SameBlock))
        continue;
      // In global memory or beyond a barrier, it is data unless it steers the thread.
      if (!(context.locations.of(context[load]).isShared() &&
            context.flow.leadsUnjoined(read, store)) &&
          !steers(context, load))
        continue;
      ThreadScope scope = scopeBetween(context, context[store], context[load]);
      if (!parties.isJoined(store, load, scope))
        found.push_back({store, load, scope});
    }
  }
  return found;
}

} // namespace fencelint::ordering
