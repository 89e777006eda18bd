#include "checks/protocols/Paths.h"
#include "checks/protocols/Searches.h"

namespace fencelint {
namespace {

/// Judges one side of a signal, access by access, and keeps the worst that it finds.
class SideJudge {
public:
  SideJudge(Search &search, EventId signal, Side side)
      : search(search), model(search.model), signal(signal), side(side) {}

  void judge(ThreadScope widest, llvm::function_ref<std::optional<HandOff>(EventId)> complete) {
    visitExposedAccesses(model, signal, side, widest, [&](EventId payload) {
      std::optional<HandOff> handOff =
          model.sharing.mayBeWordOf(payload, signal) ? std::nullopt : complete(payload);
      if (handOff)
        examine(payload, *handOff);
    });
    for (std::optional<Fault> *fault : {&missing, &narrow})
      if (*fault)
        search.faults.push_back(**fault);
  }

private:
  std::optional<ThreadScope> barrierFor(EventId payload) {
    const Event &access = model[payload];
    // If every thread writes the same cell, the leader's own write is among them.
    if (side == Side::Release && access.writes && !access.reads &&
        !model.values.has(access.address, Divergent) && !model.conditions.isByLeaders(access) &&
        !model.values.has(access.guard, Divergent))
      return std::nullopt;
    std::optional<ThreadScope> barrier = model.conditions.barrierBetween(access, model[signal]);
    return barrier && model.sharing.mayBeOneWarp(access.entry) ? ThreadScope::Warp : barrier;
  }

  /// Hardware does not serve these from a stale cache, nor start a write before its branch.
  bool isFormalOnly(const HandOff &handOff, const Gap &gap) const {
    const Event &after = model[handOff.after];
    if (side == Side::Release || gap.barrier)
      return false;
    return after.strength >= Strength::Uncached ||
           (!after.reads && handOff.gate.kind != Gate::Kind::Wait &&
            model[signal].change != Change::CompareAndSwap &&
            model[signal].change != Change::Exchange);
  }

  void examine(EventId payload, const HandOff &handOff) {
    Span span = search.handOffs.spanOf(handOff.write, handOff.signal->read);
    Requirement requirement{side, span.demanded, barrierFor(payload),
                            span.demanded == ThreadScope::Block,
                            side == Side::Acquire ? handOff.gate.condition : 0};
    Gap gap = findGap(model, search.signals, payload, signal, requirement);
    if (!gap || (requirement.withinBlock && otherSideHasBarrier(handOff)))
      return;

    Fault fault{side == Side::Release ? Fault::Kind::MissingRelease : Fault::Kind::MissingAcquire,
                signal,
                span.safe,
                isFormalOnly(handOff, gap),
                handOff.before,
                handOff.after,
                side == Side::Release ? handOff.signal->read : handOff.write};
    if (side == Side::Acquire)
      fault.event = search.signals.confirmationOf(*handOff.signal);
    fault.waitLoop = side == Side::Acquire ? handOff.signal->waitLoop : -1;
    if (gap.fence && !gap.narrowFences.empty()) {
      Requirement anyFence = requirement;
      anyFence.scope = ThreadScope::Block;
      if (!findGap(model, search.signals, payload, signal, anyFence).fence) {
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
      fault.barrier = model.conditions.barrierBetween(model[payload], model[signal])
                          .value_or(ThreadScope::Block);
    }
    if (!gap)
      return;
    keep(missing, fault);
    missing->unordered.push_back({payload, gap.fence, gap.barrier, fault.formalOnly});
  }

  /// Within a block, a barrier anywhere between the two accesses orders them.
  bool otherSideHasBarrier(const HandOff &handOff) {
    bool release = side == Side::Acquire;
    EventId from = release ? handOff.before : handOff.signal->read;
    EventId to = release ? handOff.write : handOff.after;
    return !model.flow
                .reach(from, Direction::Forward,
                       [&](EventId id) {
                         return model[id].kind == Event::Kind::Barrier &&
                                model[id].scope == ThreadScope::Block;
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
  Model &model;
  EventId signal;
  Side side;
  std::optional<Fault> missing;
  std::optional<Fault> narrow;
};

} // namespace

void Search::checkRelease(EventId write) {
  if (handOffs.readersOf(write).empty())
    return;
  SideJudge(*this, write, Side::Release).judge(widestSpan(write), [&](EventId before) {
    return handOffs.completeFromWriter(before, write);
  });
}

void Search::checkAcquire(const Signal &signal) {
  if (handOffs.writersOf(signal).empty())
    return;
  SideJudge(*this, signal.read, Side::Acquire).judge(widestSpan(signal.read), [&](EventId after) {
    return handOffs.completeFromReader(signal, after);
  });
}

ThreadScope Search::widestSpan(EventId word) {
  if (model.locations.of(model[word]).space == Location::Space::Shared)
    return ThreadScope::Block;
  return model.sharing.isSharedWithHost(word) || model.sharing.mayBeAcrossDevices(word)
             ? ThreadScope::System
             : ThreadScope::Device;
}

void Search::checkReadOnly(EventId read) {
  const std::vector<Place> &places = model.locations.of(model[read]).places;
  auto isRestricted = [&](const Place &place) {
    Term root = model.graph.terms[place.root];
    return root.op == Op::Parameter && model.graph.symbols[root.value].isRestricted &&
           model.graph.symbols[root.value].kind == Symbol::Kind::KernelParameter;
  };
  // The compiler reads through the read-only cache if the kernel never writes through the pointer.
  bool compiledSo =
      !places.empty() && llvm::all_of(places, isRestricted) &&
      model[read].strength == Strength::Plain &&
      llvm::none_of(model.sharing.aliasesOf(read), [&](EventId other) {
        return model[other].writes && model.locations.of(model[other]).places == places;
      });
  if ((!compiledSo && model[read].strength != Strength::ReadOnlyCache) ||
      llvm::none_of(model.sharing.aliasesOf(read),
                    [&](EventId other) { return model[other].writes; }))
    return;
  if (std::optional<HandOff> handOff = handOffs.deliveredTo(read))
    faults.push_back({.kind = Fault::Kind::ReadOnlyPayload,
                      .event = handOff->signal->read,
                      .before = handOff->before,
                      .after = read,
                      .partner = handOff->write,
                      .unordered = {{read, true, false, false}}});
}

} // namespace fencelint
