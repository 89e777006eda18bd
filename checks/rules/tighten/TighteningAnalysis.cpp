#include "checks/rules/tighten/TighteningAnalysis.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::tighten {
namespace {

bool isCandidate(const Event &event) {
  return event.kind == Event::Kind::Fence ||
         (event.kind == Event::Kind::Access && event.mode == AccessMode::Atomic);
}

/// Whether the rules for tightening know all that an event may rely on a fence for.
bool isModelled(const Event &event) {
  switch (event.kind) {
  case Event::Kind::Join:
  case Event::Kind::Assume:
  case Event::Kind::Shuffle:
  case Event::Kind::SetDevice:
  case Event::Kind::HostWait:
    return true;
  case Event::Kind::Access:
    return event.mode != AccessMode::Uncached && event.proxy == Proxy::Generic &&
           !event.mayBeHoisted && event.space != AddressSpace::ClusterShared;
  case Event::Kind::Fence:
    return event.space == AddressSpace::Generic;
  case Event::Kind::Barrier:
    return event.isBlockBarrier() || event.scope == ThreadScope::Warp;
  default:
    return false;
  }
}

bool isTooLarge(const EventGraph &graph) {
  std::set<unsigned> ordered;
  size_t strong = 0;
  for (const Event &event : graph.events) {
    strong += event.isStrong() || isOrderingPoint(event) ? 1 : 0;
    if (mayBeTightened(event))
      ordered.insert(event.entry);
  }
  size_t accesses = llvm::count_if(graph.events, [&](const Event &event) {
    return event.kind == Event::Kind::Access && ordered.contains(event.entry);
  });
  return strong > limits::strongEventsToTighten || accesses > limits::accessesBesideFences ||
         !graph.tooLarge.empty();
}

} // namespace

std::map<EventId, RequiredOrdering> TighteningAnalysis::measure(analysis::AnalysisContext &context,
                                                                const SourceFacts &facts) {
  const EventGraph &graph = context.graph;
  std::map<EventId, RequiredOrdering> unchanged;
  for (auto [id, event] : llvm::enumerate(graph.events))
    if (isCandidate(event) && graph.entries[event.entry].kind != Entry::Kind::Host)
      unchanged[id] = {KeepReason::TooLarge};
  if (unchanged.empty() || isTooLarge(graph))
    return unchanged;

  TighteningAnalysis tightening(context, facts);
  std::map<EventId, RequiredOrdering> needs;
  for (EventId id : llvm::make_first_range(unchanged)) {
    if (KeepReason keepReason = tightening.reasonToKeep(id); keepReason != KeepReason::None)
      needs[id] = {keepReason};
    else if (graph.events[id].kind == Event::Kind::Fence)
      needs[id] = tightening.needOfFence(id);
    else
      needs[id] = tightening.needOfAccess(id);
  }
  tightening.confirm(needs);
  return context.budget.isSpent() ? unchanged : needs;
}

TighteningAnalysis::TighteningAnalysis(analysis::AnalysisContext &context, const SourceFacts &facts)
    : facts(facts), context(context), signals(context), words(context, signals, facts.discarded) {
  for (const Event &event : context.graph.events)
    if (!isModelled(event))
      opaqueEntries.insert(event.entry);
  std::vector<Race> races = findRaces(words);
  for (const Race &race : races)
    if (race.second != unseenAccess && !context[race.second].isStrong())
      racesWithPlain.insert(race.first);
  if (!words.points().empty())
    cycles = findCycles(words, races);
  noteAccessesAcrossBarriers();
}

KeepReason TighteningAnalysis::reasonToKeep(EventId event) {
  auto doubtAboutEntry = [&](unsigned entry) {
    if (context.graph.entries[entry].kind != Entry::Kind::Kernel)
      return KeepReason::UnseenCaller;
    if (facts.faultyEntries.contains(entry))
      return KeepReason::Faulty;
    return opaqueEntries.contains(entry) ? KeepReason::UnseenCode : KeepReason::None;
  };
  unsigned entry = context[event].entry;
  if (KeepReason keepReason = doubtAboutEntry(entry); keepReason != KeepReason::None)
    return keepReason;
  if (auto keepReason = facts.keepReasons.find(event); keepReason != facts.keepReasons.end())
    return keepReason->second;
  // Another kernel that is not understood may rely on anything about the words that it shares.
  for (EventId access : words.accesses()) {
    if (context[access].entry != entry)
      continue;
    if (words.isVersion(access))
      return KeepReason::SequenceLock;
    for (EventId partner : words.partners(access))
      if (doubtAboutEntry(context[partner].entry) != KeepReason::None)
        return KeepReason::UnseenPartner;
  }
  return KeepReason::None;
}

} // namespace fencelint::tighten
