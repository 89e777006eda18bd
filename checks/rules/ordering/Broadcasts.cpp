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

/// Whether each thread has the same index into two arrays, of which one starts where a size from
/// run time says. They meet only if an index runs past its array.
bool areCarvedApart(analysis::AnalysisContext &context, const Event &a, const Event &b) {
  Polynomial apart = context.locations.of(a).offset;
  apart.add(context.locations.of(b).offset, -1);
  llvm::SmallVector<TermId> atoms = apart.atoms();
  return context.values.has(a.address, analysis::ByThreadIndex) &&
         llvm::none_of(
             atoms, [&](TermId atom) { return context.values.has(atom, analysis::Divergent); }) &&
         llvm::any_of(atoms, [&](TermId atom) {
           return context.values.traits(atom) == 0 &&
                  !analysis::isLaunchRegister(context.graph.terms[atom].op);
         });
}

} // namespace

std::vector<Broadcast> unjoinedBroadcasts(Search &search, Parties &parties, EventId read) {
  analysis::AnalysisContext &context = search.context;
  std::vector<Broadcast> found;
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

std::vector<Broadcast> unjoinedStores(Search &search, unsigned entry) {
  using analysis::Relation;
  analysis::AnalysisContext &context = search.context;
  constexpr uint8_t joinedInWarp = 1;
  std::vector<Broadcast> found;
  EventRange events = context.graph.entries[entry].events;
  for (EventId store : llvm::seq(events.first, events.last)) {
    if (!context[store].writes || !context.budget.spend())
      continue;
    llvm::ArrayRef<EventId> aliases = context.sharing.aliasesBeside(store);
    auto mayRace = [&](EventId load) {
      return context[load].reads && !(context[load].isStrong() && context[store].isStrong()) &&
             !search.signals.find(load);
    };
    if (llvm::none_of(aliases, mayRace))
      continue;
    // Global memory is seldom how a block's threads talk, so that takes a witness.
    bool isShared = context.locations.of(context[store]).isShared();
    context.flow.search({store}, analysis::Direction::Forward, [&](analysis::Step &step) {
      const Event &event = context[step.event];
      auto meets = [&](Relation relation) {
        analysis::Conflict conflict = context.conflicts.between(store, step.event, relation);
        return isShared ? conflict.isPossible()
                        : conflict.answer == analysis::Conflict::Answer::Yes;
      };
      if (mayRace(step.event) && llvm::is_contained(aliases, step.event) &&
          !areCarvedApart(context, context[store], event) && meets(Relation::SameBlock)) {
        if (meets(Relation::OtherWarp))
          found.push_back({store, step.event, ThreadScope::Block});
        else if (step.marks != joinedInWarp)
          found.push_back({store, step.event, ThreadScope::Warp});
      }
      step.marks |= event.waits() ? joinedInWarp : 0;
      return !event.waits() || event.scope < ThreadScope::Block;
    });
  }
  return found;
}

} // namespace fencelint::ordering
