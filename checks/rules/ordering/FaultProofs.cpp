#include "checks/rules/ordering/FaultProofs.h"

#include "checks/rules/ordering/Scenario.h"

#include "llvm/ADT/SetVector.h"

namespace fencelint::ordering {
namespace {

using Proof = FaultKind::Proof;
using Harm = Scenario::Harm;

handoff::ThreadSlice &sideOn(handoff::HandOffSlice &slice, handoff::Side side) {
  return side == handoff::Side::Release ? slice.writer : slice.reader;
}

Event &payloadOn(handoff::HandOffSlice &slice, handoff::Side side) {
  return (side == handoff::Side::Release ? slice.writer.actions.front()
                                         : slice.reader.actions.back())
      .event;
}

Event &signalOn(handoff::HandOffSlice &slice, handoff::Side side) {
  return (side == handoff::Side::Release ? slice.writer.actions.back()
                                         : slice.reader.actions.front())
      .event;
}

void makeAtomic(Event &access, ThreadScope scope) {
  access.mode = AccessMode::Atomic;
  access.scope = scope;
}

/// Makes a side faultless: one thread, and a fence of system scope between its ends.
handoff::HandOffSlice withIdeal(handoff::HandOffSlice slice, handoff::Side side,
                                bool isSequential) {
  handoff::ThreadSlice &threadSlice = sideOn(slice, side);
  Event fence{
      .kind = Event::Kind::Fence, .acquires = true, .releases = true, .isSequential = isSequential};
  threadSlice = {{threadSlice.actions.front(), {fence}, threadSlice.actions.back()}};
  makeAtomic(signalOn(slice, side), ThreadScope::System);
  return slice;
}

RepairVerdict compare(analysis::AnalysisContext &context, const Scenario &scenario) {
  Reach before = reachOf(context, scenario.original, scenario.harm);
  Reach after = reachOf(context, scenario.amended, scenario.harm);
  if (before == Reach::TooLarge || after == Reach::TooLarge)
    return RepairVerdict::TooLarge;
  if (after == Reach::Reachable)
    return RepairVerdict::StillBad;
  return before == Reach::Reachable ? RepairVerdict::Proven : RepairVerdict::NeverBad;
}

/// The least barrier that joins the threads at the two ends of a side, if they are different ones.
/// Where there is none on the way, the analysis says whether one is missing.
std::optional<ThreadScope> distanceOf(analysis::AnalysisContext &context,
                                      const handoff::ThreadSlice &threadSlice, EventId payload,
                                      EventId signal, bool lacksBarrier) {
  std::optional<ThreadScope> needed =
      context.threads.barrierBetween(context[payload], context[signal]);
  if (needed && context.shapes.mayBeOneWarp(context[payload].entry))
    needed = ThreadScope::Warp;
  auto joins = [&](const handoff::Action &action) {
    return action.event.kind == Event::Kind::Barrier && action.event.scope >= needed;
  };
  return lacksBarrier || llvm::any_of(threadSlice.actions, joins) ? needed : std::nullopt;
}

/// Nothing if no path joins the two events.
std::optional<handoff::Versions> unfoldSide(analysis::AnalysisContext &context, handoff::Side side,
                                            EventId payload, EventId signal,
                                            const handoff::GraphEdit &graphEdit,
                                            bool lacksBarrier) {
  std::vector<EventId> path = side == handoff::Side::Release
                                  ? handoff::weakestPath(context, payload, signal)
                                  : handoff::weakestPath(context, signal, payload);
  if (path.size() < 2)
    return std::nullopt;
  handoff::Versions versions = unfold(context, path, signal, graphEdit);
  versions.original.apart = versions.amended.apart =
      distanceOf(context, versions.original, payload, signal, lacksBarrier);
  return versions;
}

/// Whether a cluster spans the threads is not worked out, so it gets the benefit of the doubt.
void trustClusters(handoff::ThreadSlice &threadSlice) {
  for (handoff::Action &action : threadSlice.actions)
    if (action.event.scope == ThreadScope::Cluster)
      action.event.scope = ThreadScope::Device;
}

} // namespace

ThreadScope FaultProofs::spanOf(const Fault &fault, handoff::Side side) {
  EventId partner = fault.partner.value_or(fault.event);
  return side == handoff::Side::Release ? search.handOffs.spanOf(fault.event, partner).demanded
                                        : search.handOffs.spanOf(partner, fault.event).demanded;
}

std::optional<Scenario> FaultProofs::handOff(const Fault &fault, EventId payload,
                                             const handoff::GraphEdit &graphEdit) {
  handoff::Side side = fault.side;
  std::optional<EventId> farPayload = side == handoff::Side::Release ? fault.after : fault.before;
  std::optional<handoff::Versions> own =
      unfoldSide(context, side, payload, fault.event, graphEdit, payload == fault.unjoined);
  if (!own || !farPayload || !fault.partner)
    return std::nullopt;
  // The repair's edits to the other side, in code that both run, are not counted on.
  std::optional<handoff::Versions> far =
      unfoldSide(context, opposite(side), *farPayload, *fault.partner, {}, /*lacksBarrier=*/false);
  if (!far)
    return std::nullopt;

  Scenario scenario{Harm::StalePayload};
  sideOn(scenario.original, side) = own->original;
  sideOn(scenario.amended, side) = own->amended;
  for (handoff::HandOffSlice *slice : {&scenario.original, &scenario.amended}) {
    sideOn(*slice, opposite(side)) = far->original;
    slice->span = spanOf(fault, side);
    trustClusters(slice->writer);
    trustClusters(slice->reader);
    // PTX has a fence in a seq_cst access, but C++ promises none for other words.
    for (handoff::Action &action : sideOn(*slice, side).actions)
      action.event.isSequential &= action.event.kind == Event::Kind::Fence;
    // The fault names the far end of only one of its payloads.
    if (Event &farEnd = payloadOn(*slice, opposite(side));
        !context[payload].writes && !farEnd.writes)
      farEnd = {.kind = Event::Kind::Access, .writes = true, .guard = farEnd.guard};
  }
  // The compiler may have chosen the cache by itself.
  if (fault.kind->proof == Proof::CachedLoad) {
    payloadOn(scenario.original, side).mode = AccessMode::ReadOnlyCache;
    if (!graphEdit.replaced.contains(payload))
      payloadOn(scenario.amended, side).mode = AccessMode::ReadOnlyCache;
  }
  return scenario;
}

/// An access against itself in another thread, if it is an update; else against a faultless one.
Scenario FaultProofs::race(const Fault &fault, const handoff::GraphEdit &graphEdit) {
  const Event &access = context[fault.event];
  handoff::Versions own = unfold(context, {fault.event}, fault.event, graphEdit);
  if (access.isStrong() && access.reads && access.writes)
    return {Harm::LostUpdate,
            {own.original, own.original, fault.scope},
            {own.amended, own.amended, fault.scope}};

  handoff::Action other{{.kind = Event::Kind::Access,
                         .reads = access.writes,
                         .writes = !access.writes,
                         .mode = AccessMode::Atomic},
                        fault.partner};
  auto sliceOf = [&](handoff::Action action) {
    // An add of zero stands for a load here, whose write would blur what the next one sees.
    action.event.isIdleUpdate = false;
    const handoff::Action &write = access.writes ? action : other;
    const handoff::Action &read = access.writes ? other : action;
    return handoff::HandOffSlice{{{write}}, {{read, read}}, fault.scope};
  };
  return {Harm::StaleWord, sliceOf(own.original.actions.front()),
          sliceOf(own.amended.actions.front())};
}

std::vector<Scenario> FaultProofs::scenariosOf(const Fault &fault,
                                               const handoff::GraphEdit &graphEdit) {
  if (fault.kind->proof == Proof::None)
    return {};
  if (!fault.isOfHandOff())
    return {race(fault, graphEdit)};
  llvm::SmallSetVector<EventId, 4> payloads;
  for (std::optional<EventId> payload :
       {fault.side == handoff::Side::Release ? fault.before : fault.after, fault.unfenced,
        fault.unjoined})
    if (payload)
      payloads.insert(*payload);
  std::vector<Scenario> scenarios;
  for (EventId payload : payloads) {
    std::optional<Scenario> scenario = handOff(fault, payload, graphEdit);
    if (!scenario)
      return {};
    scenarios.push_back(std::move(*scenario));
  }
  return scenarios;
}

/// What else is wrong on the fault's own side has a warning and a repair of its own.
void FaultProofs::excuseOtherFaults(const Fault &fault, Scenario &scenario) {
  handoff::Side side = fault.side;
  auto mend = [&](handoff::Action &action, const Fault &other) {
    bool isWeakAccess = other.kind->proof == Proof::Race && action.origin == other.event;
    if (isWeakAccess && &action.event != &payloadOn(scenario.original, side) &&
        &action.event != &payloadOn(scenario.amended, side))
      makeAtomic(action.event, other.scope);
    if (!fault.unfenced && llvm::is_contained(other.narrowFences, action.origin))
      action.event.scope = std::max(action.event.scope, other.scope);
  };
  for (handoff::HandOffSlice *slice : {&scenario.original, &scenario.amended}) {
    for (const Fault &other : diagnosis.faults)
      for (handoff::Action &action : sideOn(*slice, side).actions)
        mend(action, other);
    if (Event &load = payloadOn(*slice, handoff::Side::Acquire);
        load.mode == AccessMode::ReadOnlyCache)
      load.mode = AccessMode::Plain;
  }
}

RepairVerdict FaultProofs::judgeHandOff(const Fault &fault, Scenario scenario) {
  handoff::Side side = fault.side;
  auto idealise = [&](handoff::Side which) {
    scenario.original = withIdeal(scenario.original, which, /*isSequential=*/false);
    scenario.amended = withIdeal(scenario.amended, which, /*isSequential=*/false);
  };
  // No order helps such a load, and any that is missing is another fault.
  if (fault.kind->proof == Proof::CachedLoad) {
    idealise(side);
    idealise(opposite(side));
    return compare(context, scenario);
  }
  excuseOtherFaults(fault, scenario);
  // The other side has a fault of its own if a warning says so, or if nothing on this one could be
  // enough. Its repair may be no more than an acquire or a release, so this one must not count on
  // seq_cst there.
  bool isOtherReported = llvm::any_of(diagnosis.faults, [&](const Fault &other) {
    return other.kind->proof == Proof::HandOff && !other.formalOnly && other.side != side &&
           other.event == fault.partner;
  });
  handoff::HandOffSlice atBest = withIdeal(scenario.original, side, /*isSequential=*/true);
  if (isOtherReported || reachOf(context, atBest, scenario.harm) == Reach::Reachable)
    idealise(opposite(side));
  return compare(context, scenario);
}

RepairVerdict FaultProofs::judge(const Fault &fault, const handoff::GraphEdit &graphEdit) {
  std::vector<Scenario> scenarios = scenariosOf(fault, graphEdit);
  RepairVerdict overall = scenarios.empty() ? RepairVerdict::OtherRole : RepairVerdict::NeverBad;
  for (const Scenario &scenario : scenarios) {
    RepairVerdict verdict =
        fault.isOfHandOff() ? judgeHandOff(fault, scenario) : compare(context, scenario);
    if (verdict == RepairVerdict::StillBad || verdict == RepairVerdict::TooLarge)
      return verdict;
    if (verdict == RepairVerdict::Proven)
      overall = verdict;
  }
  return overall;
}

std::vector<TraceStep> FaultProofs::badExecution(const Fault &fault) {
  for (const Scenario &scenario : scenariosOf(fault, {}))
    if (std::vector<TraceStep> trace = traceOf(context, scenario.original, scenario.harm);
        !trace.empty())
      return trace;
  return {};
}

} // namespace fencelint::ordering
