#include "checks/rules/tighten/TighteningAnalysis.h"

#include "checks/rules/tighten/TotalOrder.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::tighten {
namespace {

using Kind = Event::Kind;

class TighteningAnalysis {
public:
  TighteningAnalysis(analysis::AnalysisContext &context, const SourceFacts &facts)
      : context(context), facts(facts), words(context, facts), frontiers(words),
        protocols(words, frontiers) {
    for (const Group &group : words.groups())
      for (const Reliance &reliance : findReliances(group, words, frontiers, protocols))
        keep(reliance);
    if (std::optional<Reliance> reliance = findRelianceOnStreams(words, frontiers, protocols))
      keep(*reliance);
    for (const Word &word : words.all())
      noteUses(word);
  }

  RequiredOrdering needOf(EventId id) {
    const EntryFacts &entry = facts.entries[context[id].entry];
    if (entry.isDead)
      return {KeepReason::NotRun};
    if (context[id].kind != Kind::Fence)
      return needOfAccess(id);
    return entry.keepReason == KeepReason::None ? needOfFence(id)
                                                : RequiredOrdering{entry.keepReason};
  }

private:
  void keep(const Reliance &reliance) {
    for (EventId point : reliance.points)
      reliances.try_emplace(point, RequiredOrdering{reliance.reason, reliance.access});
  }

  void noteUses(const Word &word) {
    bool isWhole = isHandOff(word, words, frontiers, protocols);
    if (isWhole)
      handOffs.insert(&word);
    for (EventId access : word.accesses) {
      if (!words.isInShared(access))
        signalsBeyondBlock.insert(context[access].entry);
      for (Direction direction : bothWays)
        if (isWhole)
          hasPurpose.insert_range(frontiers.of(access, direction).nearest);
    }
  }

  /// The writes after a fence, or the reads before it, for which no other point stands in.
  std::vector<EventId> servedBy(EventId fence, Direction direction) {
    bool isRelease = direction == Direction::Forward;
    auto orders = [&](const Event &event) { return isRelease ? event.releases : event.acquires; };
    // Another number may give a point another scope, and a swap that fails may have a weaker order.
    auto standsIn = [&](const Event &event) {
      return orders(event) && !event.lacksClobber && event.scope >= context[fence].scope &&
             facts.entries[event.entry].hasFixedNumbers &&
             (isRelease || event.rmw != RmwKind::CompareAndSwap);
    };
    std::vector<EventId> served;
    if (!orders(context[fence]))
      return served;
    frontiers.search(fence, direction, [&](const analysis::Step &step) {
      const Event &event = context[step.event];
      if (event.isStrong() && !standsIn(event) && !llvm::is_contained(served, step.event) &&
          (isRelease ? event.writes || (event.isIdleUpdate && !protocols.actsAsLoad(step.event))
                     : event.reads && !protocols.actsAsStore(step.event)))
        served.push_back(step.event);
      return event.kind != Kind::Fence || !standsIn(event);
    });
    return served;
  }

  /// Whether a test accepts the first access, fence or barrier on every path, and there is one.
  bool isBeside(EventId fence, Direction direction,
                llvm::function_ref<bool(const Event &)> accepts) {
    bool holds = !context.flow.next(fence, direction).empty();
    context.flow.search({fence}, direction, [&](const analysis::Step &step) {
      const Event &event = context[step.event];
      bool passes = (event.kind == Kind::Join || event.kind == Kind::Assume) &&
                    !context.flow.next(step.event, direction).empty();
      holds &= passes || accepts(event);
      return passes;
    });
    return holds;
  }

  /// Plain accesses in between, such as those that give the address, only become more ordered.
  bool canTakeOrder(EventId atomic, EventId fence, const RequiredOrdering &need) {
    auto [first, second] = need.releases ? std::pair(fence, atomic) : std::pair(atomic, fence);
    auto followsStraight = [&](EventId id) {
      return llvm::equal(context.flow.next(id - 1, Direction::Forward), llvm::ArrayRef(id)) &&
             context[id].predecessors.size() == 1 &&
             (id == second || (context[id].kind == Kind::Access && !context[id].isStrong()));
    };
    return first < second && second - first <= limits::foldDistance &&
           llvm::all_of(llvm::seq(first + 1, second + 1), followsStraight) &&
           context[atomic].mode == AccessMode::Atomic && context[atomic].scope >= need.scope &&
           context[atomic].call == context[fence].call;
  }

  RequiredOrdering needOfFence(EventId fence) {
    const Event &event = context[fence];
    if (event.scope != ThreadScope::Block && event.scope != ThreadScope::Device)
      return {KeepReason::WideScope};
    RequiredOrdering need{.scope = event.scope};

    if (auto reliance = reliances.find(fence); reliance != reliances.end())
      return reliance->second;
    std::vector<EventId> served = servedBy(fence, Direction::Forward);
    need.releases = !served.empty();
    std::vector<EventId> reads = servedBy(fence, Direction::Backward);
    need.acquires = !reads.empty();
    llvm::append_range(served, reads);

    bool isRepeated = llvm::any_of(bothWays, [&](Direction direction) {
      return isBeside(fence, direction, [&](const Event &other) {
        return other.kind == Kind::Access &&
               (direction == Direction::Forward ? other.releases : other.acquires);
      });
    });
    bool servesHandOff =
        llvm::any_of(served, [&](EventId access) { return handOffs.contains(&words.of(access)); });
    if (!servesHandOff && !(served.empty() && isRepeated && hasPurpose.contains(fence)))
      return {KeepReason::NoPurpose};
    if (!signalsBeyondBlock.contains(event.entry))
      need.scope = ThreadScope::Block;
    if (served.size() == 1 && canTakeOrder(served.front(), fence, need))
      need.foldsInto = served.front();
    return need;
  }

  /// Whether another block of a cluster could reach this one's shared memory.
  bool mayShareWithCluster(unsigned entry) {
    auto [known, isNew] = clustered.try_emplace(entry);
    EventRange events = context.graph.entries[entry].events;
    if (isNew)
      known->second = llvm::any_of(llvm::seq(events.first, events.last), [&](EventId id) {
        const Event &event = context[id];
        return event.kind == Kind::Unknown || event.kind == Kind::Untracked ||
               event.space == AddressSpace::ClusterShared || event.scope == ThreadScope::Cluster;
      });
    return known->second;
  }

  RequiredOrdering needOfAccess(EventId access) {
    const Event &event = context[access];
    KeepReason doubt = facts.entries[event.entry].keepReason;
    RequiredOrdering need{
        .acquires = event.acquires, .releases = event.releases, .scope = event.scope};
    bool staysInBlock = words.isInShared(access) && !mayShareWithCluster(event.entry);
    // Code that orders in ways that are not followed cannot move a word out of shared memory.
    if (doubt != KeepReason::None &&
        (doubt != KeepReason::UnseenCode || !staysInBlock || isOrderingPoint(event)))
      return {doubt};
    if (event.isSequential) {
      if (auto reliance = reliances.find(access); reliance != reliances.end())
        return reliance->second;
      if (!handOffs.contains(&words.of(access)))
        return {KeepReason::UnseenPartner, access};
      need.acquires = event.reads;
      need.releases = event.writes || event.isIdleUpdate;
    }
    if (staysInBlock)
      need.scope = ThreadScope::Block;
    // Through sm_6x, an atomic on shared memory is not atomic against a load or a store.
    // And where a miss matters, programs count on two updates to meet, as a store and a load need
    // not.
    const Word &word = words.of(access);
    bool isBesideKeptFence = llvm::any_of(bothWays, [&](Direction direction) {
      return llvm::any_of(frontiers.of(access, direction).nearest,
                          [&](EventId point) { return reliances.contains(point); });
    });
    need.isOneWay = !isBesideKeptFence &&
                    (protocols.holdsAsLock(word) || protocols.isOnlyWaitedFor(word)) &&
                    context.locations.of(event).space == AddressSpace::Global &&
                    event.scope != ThreadScope::System && handOffs.contains(&words.of(access)) &&
                    ((protocols.actsAsStore(access) && !event.acquires) ||
                     (protocols.actsAsLoad(access) && !event.releases && words.isObserved(access)));
    return need;
  }

  analysis::AnalysisContext &context;
  const SourceFacts &facts;
  Words words;
  Frontiers frontiers;
  Protocols protocols;
  std::map<EventId, RequiredOrdering> reliances; ///< By the point that has to stay seq_cst.
  llvm::DenseSet<const Word *> handOffs;
  llvm::DenseSet<EventId> hasPurpose;
  llvm::DenseSet<unsigned> signalsBeyondBlock;
  std::map<unsigned, bool> clustered;
};

} // namespace

std::map<EventId, RequiredOrdering> findRequiredOrderings(analysis::AnalysisContext &context,
                                                          const SourceFacts &facts) {
  const EventGraph &graph = context.graph;
  std::map<EventId, RequiredOrdering> unchanged;
  size_t strong = 0;
  for (auto [id, event] : llvm::enumerate(graph.events)) {
    if (context.isHosts(id))
      continue;
    strong += event.isStrong() || event.kind == Kind::Fence ? 1 : 0;
    if (event.kind == Kind::Fence || (event.isStrong() && event.mode == AccessMode::Atomic))
      unchanged[id] = {KeepReason::TooLarge};
  }
  if (unchanged.empty() || strong > limits::strongEventsToTighten || !graph.tooLarge.empty())
    return unchanged;

  TighteningAnalysis tightening(context, facts);
  std::map<EventId, RequiredOrdering> needs;
  for (EventId id : llvm::make_first_range(unchanged))
    needs[id] = tightening.needOf(id);
  return context.budget.isSpent() ? unchanged : needs;
}

} // namespace fencelint::tighten
