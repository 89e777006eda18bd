// Finds what one side of a signal lacks, for the three checks that report it.

#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {
namespace {

/// Judges one side of a signal, access by access, and keeps the worst that it finds.
class SideJudge {
public:
  SideJudge(Search &search, EventId signal, handoff::Side side)
      : search(search), context(search.context), signal(signal), side(side) {}

  SideFaults judge() {
    handoff::HandOffs &handOffs = search.handOffs;
    const handoff::Signal *read =
        side == handoff::Side::Acquire ? search.signals.find(signal) : nullptr;
    auto visit = [&](EventId payload) {
      if (context.sharing.mayBeWordOf(payload, signal))
        return true;
      if (std::optional<handoff::HandOff> handOff =
              read ? handOffs.completeFromReader(*read, payload)
                   : handOffs.completeFromWriter(payload, signal))
        examine(payload, *handOff);
      return read ? !handOffs.writersOf(*read).empty() : !handOffs.readersOf(signal).empty();
    };
    handoff::visitExposedAccesses(
        context, signal, side,
        handOffs.mayReachPeers(signal) ? ThreadScope::System : search.widestSpan(signal), visit);
    for (EventId payload : handOffs.accessesBeside(signal))
      if (!visit(payload))
        break;
    return std::move(found);
  }

private:
  std::optional<ThreadScope> barrierFor(EventId payload) {
    const Event &access = context[payload];
    // If every thread writes the same cell, the leader's own write is among them.
    if (side == handoff::Side::Release && access.writes && !access.reads &&
        !context.values.has(access.address, analysis::Divergent) &&
        !context.threads.isByLeaders(access) &&
        !context.values.has(access.guard, analysis::Divergent))
      return std::nullopt;
    std::optional<ThreadScope> barrier = context.threads.barrierBetween(access, context[signal]);
    if (!barrier || context.threads.isCoveredBy(access, peersOfSignal()))
      return std::nullopt;
    return context.shapes.mayBeOneWarp(access.entry) ? ThreadScope::Warp : barrier;
  }

  /// The signal, and its like in the other branches. If all threads run one of them, none is a
  /// leader.
  const std::vector<EventId> &peersOfSignal() {
    if (!peers.empty())
      return peers;
    peers = {signal};
    analysis::Facts facts = context.conditions.facts(context[signal].guard);
    for (EventId other : context.sharing.aliasesBeside(signal, analysis::Among::Strong))
      if (const Event &event = context[other];
          context.budget.spend() && event.writes == context[signal].writes &&
          (event.address == context[signal].address || event.value == context[signal].value) &&
          context.sharing.mayBeWordOf(other, signal) &&
          (side == handoff::Side::Release || search.signals.find(other)) &&
          context.values.has(event.address, analysis::ByThreadIndex) &&
          llvm::any_of(context.conditions.facts(event.guard), [&](auto fact) {
            return llvm::is_contained(facts, decltype(fact){fact.first, !fact.second});
          }))
        peers.push_back(other);
    return peers;
  }

  /// Hardware does not serve these from a stale cache, nor start a write before its branch.
  bool isFormalOnly(const handoff::HandOff &handOff, const handoff::Gap &gap) const {
    const Event &after = context[handOff.after];
    // An Arm host reorders volatile loads too.
    if (side == handoff::Side::Release || gap.barrier || context.isHosts(signal) ||
        (!after.reads && search.handOffs.isLock(signal)))
      return false;
    return after.mode >= AccessMode::Uncached ||
           (!after.reads && handOff.gate.kind != handoff::Gate::Kind::Wait &&
            context[signal].rmw != RmwKind::CompareAndSwap &&
            context[signal].rmw != RmwKind::Exchange);
  }

  /// A repair is for all who use the word, and not only for the pair that showed the fault.
  ThreadScope widestPeer() {
    handoff::HandOffs &handOffs = search.handOffs;
    if (peerScope)
      return *peerScope;
    peerScope =
        search.widestSpan(signal) == ThreadScope::System ? ThreadScope::System : ThreadScope::Block;
    if (side == handoff::Side::Release)
      for (const handoff::Signal *reader : handOffs.readersOf(signal))
        peerScope = std::max(*peerScope, handOffs.spanOf(signal, reader->read).safe);
    else
      for (EventId write : handOffs.writersOf(*search.signals.find(signal)))
        peerScope = std::max(*peerScope, handOffs.spanOf(write, signal).safe);
    return *peerScope;
  }

  void examine(EventId payload, const handoff::HandOff &handOff) {
    handoff::Span span = search.handOffs.spanOf(handOff.write, handOff.signal->read);
    if (handOff.isInBlock)
      span.demanded = ThreadScope::Block;
    std::optional<ThreadScope> barrier = barrierFor(payload);
    // Threads that each have a word of their own speak for themselves within their block.
    if (handOff.isInBlock && barrier == ThreadScope::Block &&
        context.threads.isByNeighbours(context[signal]) &&
        context.values.has(context[signal].address, analysis::ByThreadIndex) &&
        !context.conflicts.mayMeet(signal, signal, analysis::Relation::SameBlock))
      return;
    handoff::Requirement requirement{side, span.demanded, barrier,

                                     side == handoff::Side::Acquire ? handOff.gate.condition : 0};
    requirement.isBeside = llvm::binary_search(search.handOffs.accessesBeside(signal), payload);
    handoff::Gap gap = handoff::findGap(context, search.signals, payload, signal, requirement);
    if (!gap || (span.demanded == ThreadScope::Block && otherSideHasBarrier(handOff)))
      return;

    Fault fault{.event = signal,
                .scope = std::max(span.safe, widestPeer()),
                .formalOnly = isFormalOnly(handOff, gap),
                .before = handOff.before,
                .after = handOff.after,
                .partner = side == handoff::Side::Release ? handOff.signal->read : handOff.write,
                .side = side,
                .conflict = handOff.conflict,
                .hiddenBy = gap.hiddenBy};
    if (fault.isInDoubt()) {
      keep(found.doubtful, fault);
      return;
    }
    if (side == handoff::Side::Acquire)
      fault.event = search.signals.confirmationOf(*handOff.signal);
    fault.waitLoop = side == handoff::Side::Acquire ? handOff.signal->waitLoop : -1;
    if (gap.fence && !gap.narrowFences.empty()) {
      handoff::Requirement anyFence = requirement;
      anyFence.takesAnyFence = true;
      if (!handoff::findGap(context, search.signals, payload, signal, anyFence).fence) {
        Fault widened = fault;

        widened.narrowFences = gap.narrowFences;
        widened.unfenced = payload;
        keep(found.narrow, widened);
        found.narrow->unordered.push_back({payload, true, false, fault.formalOnly});
        gap.fence = false;
      }
    }
    if (gap.fence)
      fault.unfenced = payload;
    if (gap.barrier) {
      fault.unjoined = payload;
      fault.barrier = context.threads.barrierBetween(context[payload], context[signal])
                          .value_or(ThreadScope::Block);
    }
    if (!gap)
      return;
    keep(found.missing, fault);
    found.missing->unordered.push_back({payload, gap.fence, gap.barrier, fault.formalOnly});
  }

  /// Within a block, a barrier anywhere between the two accesses orders them.
  bool otherSideHasBarrier(const handoff::HandOff &handOff) {
    bool release = side == handoff::Side::Acquire;
    EventId from = release ? handOff.before : handOff.signal->read;
    EventId to = release ? handOff.write : handOff.after;
    return !context.flow.leadsUnjoined(from, to);
  }

  static void keep(std::optional<Fault> &kept, const Fault &fault) {
    if (!kept || (kept->formalOnly && !fault.formalOnly)) {
      // The repair goes before the first access, whichever gave the alarm.
      std::optional<EventId> nearest = kept ? kept->unfenced : std::nullopt;
      std::vector<UnorderedAccess> earlier = kept ? kept->unordered : fault.unordered;
      kept = fault;
      kept->unordered = std::move(earlier);
      kept->unfenced = nearest ? nearest : fault.unfenced;
      return;
    }
    kept->scope = std::max(kept->scope, fault.scope);
    kept->unfenced = kept->unfenced ? kept->unfenced : fault.unfenced;
    if (!kept->unjoined) {
      kept->unjoined = fault.unjoined;
      kept->barrier = fault.barrier;
    }
  }

  Search &search;
  analysis::AnalysisContext &context;
  EventId signal;
  handoff::Side side;
  std::vector<EventId> peers;
  std::optional<ThreadScope> peerScope;
  SideFaults found;
};

} // namespace

const SideFaults &Search::judge(EventId access, handoff::Side side) {
  auto [entry, isNew] = sides.try_emplace({access, side});
  if (isNew &&
      (side == handoff::Side::Acquire
           ? signals.find(access) != nullptr
           : handOffs.mayHaveReaders(access) && (context[access].isStrong() || waitFor(access))))
    entry->second = SideJudge(*this, access, side).judge();
  return entry->second;
}

} // namespace fencelint::ordering
