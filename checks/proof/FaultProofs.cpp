#include "checks/proof/FaultProofs.h"

#include "checks/proof/Scenario.h"

#include "llvm/ADT/SetVector.h"

namespace fencelint {
namespace {

using Kind = Fault::Kind;
using Harm = Scenario::Harm;

Side opposite(Side side) { return side == Side::Release ? Side::Acquire : Side::Release; }

Strand &strandOn(Sketch &sketch, Side side) {
  return side == Side::Release ? sketch.writer : sketch.reader;
}

Event &payloadOn(Sketch &sketch, Side side) {
  return (side == Side::Release ? sketch.writer.actions.front() : sketch.reader.actions.back())
      .event;
}

Event &signalOn(Sketch &sketch, Side side) {
  return (side == Side::Release ? sketch.writer.actions.back() : sketch.reader.actions.front())
      .event;
}

void makeAtomic(Event &access, ThreadScope scope) {
  access.strength = Strength::Atomic;
  access.scope = scope;
}

/// Makes a side faultless: one thread, and a fence of system scope between its ends.
Sketch withIdeal(Sketch sketch, Side side, bool isSequential) {
  Strand &strand = strandOn(sketch, side);
  Event fence{
      .kind = Event::Kind::Fence, .acquires = true, .releases = true, .isSequential = isSequential};
  strand = {{strand.actions.front(), {fence}, strand.actions.back()}};
  makeAtomic(signalOn(sketch, side), ThreadScope::System);
  return sketch;
}

Cure compare(Model &model, const Scenario &scenario) {
  Reach before = reachOf(model, scenario.original, scenario.harm);
  Reach after = reachOf(model, scenario.amended, scenario.harm);
  if (before == Reach::TooLarge || after == Reach::TooLarge)
    return Cure::TooLarge;
  if (after == Reach::Reachable)
    return Cure::StillBad;
  return before == Reach::Reachable ? Cure::Proven : Cure::NeverBad;
}

/// The least barrier that joins the threads at the two ends of a side, if they are different ones.
/// Where there is none on the way, the analysis says whether one is missing.
std::optional<ThreadScope> distanceOf(Model &model, const Strand &strand, EventId payload,
                                      EventId signal, bool lacksBarrier) {
  std::optional<ThreadScope> needed =
      model.conditions.barrierBetween(model[payload], model[signal]);
  if (needed && model.sharing.mayBeOneWarp(model[payload].entry))
    needed = ThreadScope::Warp;
  auto joins = [&](const Action &action) {
    return action.event.kind == Event::Kind::Barrier && action.event.scope >= needed;
  };
  return lacksBarrier || llvm::any_of(strand.actions, joins) ? needed : std::nullopt;
}

/// Nothing if no path joins the two events.
std::optional<Versions> unfoldSide(Model &model, Side side, EventId payload, EventId signal,
                                   const Amendment &amendment, bool lacksBarrier) {
  std::vector<EventId> path = side == Side::Release ? weakestPath(model, payload, signal)
                                                    : weakestPath(model, signal, payload);
  if (path.size() < 2)
    return std::nullopt;
  Versions versions = unfold(model, path, signal, amendment);
  versions.original.apart = versions.amended.apart =
      distanceOf(model, versions.original, payload, signal, lacksBarrier);
  return versions;
}

/// Whether a cluster spans the threads is not worked out, so it gets the benefit of the doubt.
void trustClusters(Strand &strand) {
  for (Action &action : strand.actions)
    if (action.event.scope == ThreadScope::Cluster)
      action.event.scope = ThreadScope::Device;
}

bool isOfOrder(const Fault &fault) {
  return llvm::is_contained(
      {Kind::MissingRelease, Kind::MissingAcquire, Kind::NarrowFence, Kind::ReadOnlyPayload},
      fault.kind);
}

} // namespace

Side sideOf(const Fault &fault, const EventGraph &graph) {
  if (fault.kind != Kind::NarrowFence)
    return fault.kind == Kind::MissingRelease ? Side::Release : Side::Acquire;
  const Event &signal = graph.events[fault.event];
  return signal.writes && (!signal.reads || fault.narrowFences.front() < fault.event)
             ? Side::Release
             : Side::Acquire;
}

ThreadScope FaultProofs::spanOf(const Fault &fault, Side side) {
  EventId partner = fault.partner.value_or(fault.event);
  return side == Side::Release ? search.handOffs.spanOf(fault.event, partner).demanded
                               : search.handOffs.spanOf(partner, fault.event).demanded;
}

std::optional<Scenario> FaultProofs::handOff(const Fault &fault, EventId payload,
                                             const Amendment &amendment) {
  Side side = sideOf(fault, model.graph);
  std::optional<EventId> farPayload = side == Side::Release ? fault.after : fault.before;
  std::optional<Versions> own =
      unfoldSide(model, side, payload, fault.event, amendment, payload == fault.unjoined);
  if (!own || !farPayload || !fault.partner)
    return std::nullopt;
  // The repair's edits to the other side, in code that both run, are not counted on.
  std::optional<Versions> far =
      unfoldSide(model, opposite(side), *farPayload, *fault.partner, {}, /*lacksBarrier=*/false);
  if (!far)
    return std::nullopt;

  Scenario scenario{Harm::StalePayload};
  strandOn(scenario.original, side) = own->original;
  strandOn(scenario.amended, side) = own->amended;
  for (Sketch *sketch : {&scenario.original, &scenario.amended}) {
    strandOn(*sketch, opposite(side)) = far->original;
    sketch->span = spanOf(fault, side);
    trustClusters(sketch->writer);
    trustClusters(sketch->reader);
    // PTX has a fence in a seq_cst access, but C++ promises none for other words.
    for (Action &action : strandOn(*sketch, side).actions)
      action.event.isSequential &= action.event.kind == Event::Kind::Fence;
    // The fault names the far end of only one of its payloads.
    if (Event &farEnd = payloadOn(*sketch, opposite(side));
        !model[payload].writes && !farEnd.writes)
      farEnd = {.kind = Event::Kind::Access, .writes = true, .guard = farEnd.guard};
  }
  // The compiler may have chosen the cache by itself.
  if (fault.kind == Kind::ReadOnlyPayload) {
    payloadOn(scenario.original, side).strength = Strength::ReadOnlyCache;
    if (!amendment.replaced.contains(payload))
      payloadOn(scenario.amended, side).strength = Strength::ReadOnlyCache;
  }
  return scenario;
}

/// An access against itself in another thread, if it is an update; else against a faultless one.
Scenario FaultProofs::race(const Fault &fault, const Amendment &amendment) {
  const Event &access = model[fault.event];
  Versions own = unfold(model, {fault.event}, fault.event, amendment);
  if (fault.kind == Kind::NarrowAtomic && access.reads && access.writes)
    return {Harm::LostUpdate,
            {own.original, own.original, fault.scope},
            {own.amended, own.amended, fault.scope}};

  Action other{{.kind = Event::Kind::Access,
                .reads = access.writes,
                .writes = !access.writes,
                .strength = Strength::Atomic},
               fault.partner};
  auto sketchOf = [&](Action action) {
    // An add of zero stands for a load here, whose write would blur what the next one sees.
    action.event.isIdleUpdate = false;
    const Action &write = access.writes ? action : other;
    const Action &read = access.writes ? other : action;
    return Sketch{{{write}}, {{read, read}}, fault.scope};
  };
  return {Harm::StaleWord, sketchOf(own.original.actions.front()),
          sketchOf(own.amended.actions.front())};
}

std::vector<Scenario> FaultProofs::scenariosOf(const Fault &fault, const Amendment &amendment) {
  if (fault.kind == Kind::FloatRetry || fault.kind == Kind::WrongRetry)
    return {};
  if (!isOfOrder(fault))
    return {race(fault, amendment)};
  llvm::SmallSetVector<EventId, 4> payloads;
  for (std::optional<EventId> payload :
       {sideOf(fault, model.graph) == Side::Release ? fault.before : fault.after, fault.unfenced,
        fault.unjoined})
    if (payload)
      payloads.insert(*payload);
  std::vector<Scenario> scenarios;
  for (EventId payload : payloads) {
    std::optional<Scenario> scenario = handOff(fault, payload, amendment);
    if (!scenario)
      return {};
    scenarios.push_back(std::move(*scenario));
  }
  return scenarios;
}

/// What else is wrong on the fault's own side has a warning and a repair of its own.
void FaultProofs::excuseOtherFaults(const Fault &fault, Scenario &scenario) {
  Side side = sideOf(fault, model.graph);
  auto mend = [&](Action &action, const Fault &other) {
    bool isWeakAccess = !isOfOrder(other) && !other.comparison && action.origin == other.event;
    if (isWeakAccess && &action.event != &payloadOn(scenario.original, side) &&
        &action.event != &payloadOn(scenario.amended, side))
      makeAtomic(action.event, other.scope);
    if (fault.kind != Kind::NarrowFence && !fault.unfenced &&
        llvm::is_contained(other.narrowFences, action.origin))
      action.event.scope = std::max(action.event.scope, other.scope);
  };
  for (Sketch *sketch : {&scenario.original, &scenario.amended}) {
    for (const Fault &other : diagnosis.faults)
      for (Action &action : strandOn(*sketch, side).actions)
        mend(action, other);
    if (Event &load = payloadOn(*sketch, Side::Acquire); load.strength == Strength::ReadOnlyCache)
      load.strength = Strength::Plain;
  }
}

Cure FaultProofs::judgeHandOff(const Fault &fault, Scenario scenario) {
  Side side = sideOf(fault, model.graph);
  auto idealise = [&](Side which) {
    scenario.original = withIdeal(scenario.original, which, /*isSequential=*/false);
    scenario.amended = withIdeal(scenario.amended, which, /*isSequential=*/false);
  };
  // No order helps such a load, and any that is missing is another fault.
  if (fault.kind == Kind::ReadOnlyPayload) {
    idealise(side);
    idealise(opposite(side));
    return compare(model, scenario);
  }
  excuseOtherFaults(fault, scenario);
  // If nothing on this side could be enough, the other has a fault of its own. Its repair
  // may be no more than an acquire or a release, so this one must not count on seq_cst there.
  Sketch atBest = withIdeal(scenario.original, side, /*isSequential=*/true);
  if (reachOf(model, atBest, scenario.harm) == Reach::Reachable)
    idealise(opposite(side));
  return compare(model, scenario);
}

Cure FaultProofs::judge(const Fault &fault, const Amendment &amendment) {
  Cure verdict = Cure::NeverBad;
  for (const Scenario &scenario : scenariosOf(fault, amendment)) {
    Cure cure = isOfOrder(fault) ? judgeHandOff(fault, scenario) : compare(model, scenario);
    if (cure == Cure::StillBad || cure == Cure::TooLarge)
      return cure;
    if (cure == Cure::Proven)
      verdict = cure;
  }
  return verdict;
}

std::vector<TraceStep> FaultProofs::badExecution(const Fault &fault) {
  for (const Scenario &scenario : scenariosOf(fault, {}))
    if (std::vector<TraceStep> trace = traceOf(model, scenario.original, scenario.harm);
        !trace.empty())
      return trace;
  return {};
}

} // namespace fencelint
