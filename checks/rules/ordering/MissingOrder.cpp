// Finds hand-offs that lack a release or an acquire, or whose fence is too narrow.

#include "checks/handoff/Paths.h"
#include "checks/rules/ordering/Searches.h"

namespace fencelint::ordering {
namespace {

/// Judges one side of a signal, access by access, and keeps the worst that it finds.
class SideJudge {
public:
  SideJudge(Search &search, EventId signal, handoff::Side side)
      : search(search), context(search.context), signal(signal), side(side) {}

  void judge(ThreadScope widest,
             llvm::function_ref<std::optional<handoff::HandOff>(EventId)> complete) {
    handoff::visitExposedAccesses(context, signal, side, widest, [&](EventId payload) {
      std::optional<handoff::HandOff> handOff =
          context.sharing.mayBeWordOf(payload, signal) ? std::nullopt : complete(payload);
      if (handOff)
        examine(payload, *handOff);
    });
    for (std::optional<Fault> *fault : {&missing, &narrow})
      if (*fault)
        search.faults.push_back(**fault);
  }

private:
  std::optional<ThreadScope> barrierFor(EventId payload) {
    const Event &access = context[payload];
    // If every thread writes the same cell, the leader's own write is among them.
    if (side == handoff::Side::Release && access.writes && !access.reads &&
        !context.values.has(access.address, analysis::Divergent) &&
        !context.conditions.isByLeaders(access) &&
        !context.values.has(access.guard, analysis::Divergent))
      return std::nullopt;
    std::optional<ThreadScope> barrier = context.conditions.barrierBetween(access, context[signal]);
    return barrier && context.sharing.mayBeOneWarp(access.entry) ? ThreadScope::Warp : barrier;
  }

  /// Hardware does not serve these from a stale cache, nor start a write before its branch.
  bool isFormalOnly(const handoff::HandOff &handOff, const handoff::Gap &gap) const {
    const Event &after = context[handOff.after];
    if (side == handoff::Side::Release || gap.barrier)
      return false;
    return after.mode >= AccessMode::Uncached ||
           (!after.reads && handOff.gate.kind != handoff::Gate::Kind::Wait &&
            context[signal].rmw != RmwKind::CompareAndSwap &&
            context[signal].rmw != RmwKind::Exchange);
  }

  void examine(EventId payload, const handoff::HandOff &handOff) {
    handoff::Span span = search.handOffs.spanOf(handOff.write, handOff.signal->read);
    handoff::Requirement requirement{side, span.demanded, barrierFor(payload),
                                     span.demanded == ThreadScope::Block,
                                     side == handoff::Side::Acquire ? handOff.gate.condition : 0};
    handoff::Gap gap = handoff::findGap(context, search.signals, payload, signal, requirement);
    if (!gap || (requirement.withinBlock && otherSideHasBarrier(handOff)))
      return;

    Fault fault{side == handoff::Side::Release ? Fault::Kind::MissingRelease
                                               : Fault::Kind::MissingAcquire,
                signal,
                span.safe,
                isFormalOnly(handOff, gap),
                handOff.before,
                handOff.after,
                side == handoff::Side::Release ? handOff.signal->read : handOff.write};
    if (side == handoff::Side::Acquire)
      fault.event = search.signals.confirmationOf(*handOff.signal);
    fault.waitLoop = side == handoff::Side::Acquire ? handOff.signal->waitLoop : -1;
    if (gap.fence && !gap.narrowFences.empty()) {
      handoff::Requirement anyFence = requirement;
      anyFence.scope = ThreadScope::Block;
      if (!handoff::findGap(context, search.signals, payload, signal, anyFence).fence) {
        Fault widened = fault;
        widened.kind = Fault::Kind::NarrowFence;
        widened.narrowFences = gap.narrowFences;
        widened.unfenced = payload;
        keep(narrow, widened);
        narrow->unordered.push_back({payload, true, false, fault.formalOnly});
        gap.fence = false;
      }
    }
    if (gap.fence)
      fault.unfenced = payload;
    if (gap.barrier) {
      fault.unjoined = payload;
      fault.barrier = context.conditions.barrierBetween(context[payload], context[signal])
                          .value_or(ThreadScope::Block);
    }
    if (!gap)
      return;
    keep(missing, fault);
    missing->unordered.push_back({payload, gap.fence, gap.barrier, fault.formalOnly});
  }

  /// Within a block, a barrier anywhere between the two accesses orders them.
  bool otherSideHasBarrier(const handoff::HandOff &handOff) {
    bool release = side == handoff::Side::Acquire;
    EventId from = release ? handOff.before : handOff.signal->read;
    EventId to = release ? handOff.write : handOff.after;
    return !context.flow
                .reach(from, analysis::Direction::Forward,
                       [&](EventId id) {
                         return context[id].kind == Event::Kind::Barrier &&
                                context[id].scope == ThreadScope::Block;
                       })
                .contains(to);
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
  std::optional<Fault> missing;
  std::optional<Fault> narrow;
};

} // namespace

void Search::checkRelease(EventId write) {
  if (handOffs.readersOf(write).empty())
    return;
  SideJudge(*this, write, handoff::Side::Release).judge(widestSpan(write), [&](EventId before) {
    return handOffs.completeFromWriter(before, write);
  });
}

void Search::checkAcquire(const handoff::Signal &signal) {
  if (handOffs.writersOf(signal).empty())
    return;
  SideJudge(*this, signal.read, handoff::Side::Acquire)
      .judge(widestSpan(signal.read),
             [&](EventId after) { return handOffs.completeFromReader(signal, after); });
}

ThreadScope Search::widestSpan(EventId word) {
  if (context.locations.of(context[word]).space == analysis::Location::Space::Shared)
    return ThreadScope::Block;
  return context.sharing.isSharedWithHost(word) || context.sharing.mayBeAcrossDevices(word)
             ? ThreadScope::System
             : ThreadScope::Device;
}

void Search::checkReadOnly(EventId read) {
  const std::vector<analysis::Place> &places = context.locations.of(context[read]).places;
  auto isRestricted = [&](const analysis::Place &place) {
    Term root = context.graph.terms[place.root];
    return root.op == Op::Parameter && context.graph.symbols[root.value].isRestricted &&
           context.graph.symbols[root.value].kind == Symbol::Kind::KernelParameter;
  };
  // The compiler reads through the read-only cache if the kernel never writes through the pointer.
  bool compiledSo =
      !places.empty() && llvm::all_of(places, isRestricted) &&
      context[read].mode == AccessMode::Plain &&
      llvm::none_of(context.sharing.aliasesOf(read), [&](EventId other) {
        return context[other].writes && context.locations.of(context[other]).places == places;
      });
  if ((!compiledSo && context[read].mode != AccessMode::ReadOnlyCache) ||
      llvm::none_of(context.sharing.aliasesOf(read),
                    [&](EventId other) { return context[other].writes; }))
    return;
  if (std::optional<handoff::HandOff> handOff = handOffs.deliveredTo(read))
    faults.push_back({.kind = Fault::Kind::ReadOnlyPayload,
                      .event = handOff->signal->read,
                      .before = handOff->before,
                      .after = read,
                      .partner = handOff->write,
                      .unordered = {{read, true, false, false}}});
}

} // namespace fencelint::ordering
