#include "checks/rules/ordering/OtherRaces.h"

namespace fencelint::ordering {
namespace {

using analysis::Relation;

class OtherRaces {
public:
  explicit OtherRaces(Search &search) : search(search), context(search.context) {}

  bool mayRace(EventId access) {
    const Event &event = context[access];
    if ((event.isStrong() && event.scope == ThreadScope::System && !setsUp(access)) ||
        isSheltered(access) || isData(access))
      return false;
    return llvm::any_of(search.aliasesAtOnce(access), [&](EventId other) {
      // An ordinary poll is made atomic along with the rest.
      return (context[other].isStrong() || search.signals.find(other)) &&
             context.sharing.mayBeWordOf(access, other) &&
             (isOutreached(event, context[other]) ||
              ((event.writes || context[other].writes) && mayMeet(access, other)));
    });
  }

private:
  /// An add of zero writes its word back, so a narrower poll may read that and miss the release.
  static bool isOutreached(const Event &poll, const Event &other) {
    return poll.isStrong() && poll.reads && other.isIdleUpdate && poll.scope < other.scope;
  }

  /// Only within one kernel can a workspace's data be told from its words.
  bool isData(EventId access) {
    llvm::ArrayRef<EventId> beside = context.sharing.aliasesBeside(access, analysis::Among::Strong);
    return !beside.empty() && llvm::none_of(beside, [&](EventId word) {
      return context.sharing.mayBeWordOf(access, word);
    });
  }

  /// The word's own signal orders a reset behind it, an update checks a first guess at it, and a
  /// node's link is its maker's own until it is published.
  bool isSheltered(EventId access) {
    return !context[access].isStrong() &&
           llvm::any_of(
               context.sharing.aliasesBeside(access, analysis::Among::Strong), [&](EventId other) {
                 const Event &strong = context[other];
                 if (other < access)
                   return strong.writes && search.signals.find(other) &&
                          search.signals.gate(*search.signals.find(other), access) &&
                          context.flow.leads(other, access);
                 if (strong.address != context[access].address)
                   return strong.writes && search.handOffs.publishes(other, access);
                 return strong.writes &&
                        (context.values.flowsFrom(strong.expected, access) ||
                         (context.values.flowsFrom(strong.guard, access) && !spins(access)));
               });
  }

  /// Whether a store gives a word its first value. Atomic or not, it has to come before all use.
  bool setsUp(EventId store) {
    llvm::ArrayRef<EventId> uses = context.sharing.aliasesBeside(store);
    // Shared memory starts with whatever an earlier block has left, which may open any wait.
    auto writes = llvm::make_filter_range(uses, [&](EventId id) { return context[id].writes; });
    bool isFirstInShared = context.locations.of(context[store]).isShared() &&
                           llvm::none_of(writes, [&](EventId id) { return id < store; }) &&
                           llvm::any_of(writes, [&](EventId id) { return id > store; });
    auto isOpened = [&](EventId id) {
      const handoff::Signal *signal = search.signals.find(id);
      return !isFirstInShared && signal && !context[id].writes &&
             search.signals.opensAny(store, *signal);
    };
    return context[store].writes && !context.values.isUsed(store) &&
           !combines(context[store].rmw) &&
           llvm::none_of(uses,
                         [&](EventId id) {
                           return isOpened(id) || (id < store && context[id].reads &&
                                                   context.flow.leads(id, store));
                         }) &&
           llvm::any_of(uses,
                        [&](EventId id) { return store < id && context.flow.leads(store, id); });
  }

  /// Whether a loop repeats a read until it sees something else.
  bool spins(EventId read) {
    return llvm::any_of(context.flow.loopsAround(read), [&](int loop) {
      return !variesIn(context.graph, context[read].address, loop) &&
             llvm::any_of(context.graph.loops[loop].exits,
                          [&](TermId exit) { return context.values.flowsFrom(exit, read); });
    });
  }

  bool mayMeet(EventId access, EventId other) {
    const Event &event = context[access];
    if (event.isStrong() && !(access < other && setsUp(access)))
      return search.handOffs.possibleSpanOf(other, access) > event.scope &&
             (event.scope == ThreadScope::Block ||
              !context.conflicts.neverMeet(access, other, Relation::OtherGpu));
    return (!context.flow.areSeparated(access, other, ThreadScope::Cluster) &&
            !context.conflicts.neverMeet(access, other, Relation::OtherBlock)) ||
           (event.entry == context[other].entry &&
            !context.flow.areSeparated(access, other,
                                       context.threads.barrierBetween(context[other], event)
                                           .value_or(ThreadScope::Warp)) &&
            !context.conflicts.neverMeet(access, other, Relation::SameBlock));
  }

  Search &search;
  analysis::AnalysisContext &context;
};

} // namespace

bool mayRaceOnWord(Search &search, EventId access) { return OtherRaces(search).mayRace(access); }

} // namespace fencelint::ordering
