#include "checks/tighten/Slack.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint {
namespace {

// The analysis compares these in pairs.
constexpr size_t mostStrongEvents = 1000;
constexpr size_t mostAccessesBesideFences = 1500;

bool isCandidate(const Event &event) {
  return event.kind == Event::Kind::Fence ||
         (event.kind == Event::Kind::Access && event.strength == Strength::Atomic);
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
  return strong > mostStrongEvents || accesses > mostAccessesBesideFences ||
         !graph.tooLarge.empty();
}

} // namespace

std::map<EventId, Need> Slack::measure(EventGraph &graph, const SourceFacts &facts) {
  std::map<EventId, Need> unchanged;
  for (auto [id, event] : llvm::enumerate(graph.events))
    if (isCandidate(event) && graph.entries[event.entry].kind != Entry::Kind::Host)
      unchanged[id] = {Doubt::TooLarge};
  if (unchanged.empty() || isTooLarge(graph))
    return unchanged;

  Slack slack(graph, facts);
  std::map<EventId, Need> needs;
  for (EventId id : llvm::make_first_range(unchanged)) {
    if (Doubt doubt = slack.doubtAbout(id); doubt != Doubt::None)
      needs[id] = {doubt};
    else if (graph.events[id].kind == Event::Kind::Fence)
      needs[id] = slack.needOfFence(id);
    else
      needs[id] = slack.needOfAccess(id);
  }
  slack.confirm(needs);
  // With its budget spent, the alias analysis has answered "no" to everything.
  return slack.model.flow.spend() ? needs : unchanged;
}

Slack::Slack(EventGraph &graph, const SourceFacts &facts)
    : facts(facts), model(graph), signals(model), words(model, signals, facts.discarded) {
  for (const Event &event : graph.events)
    if (event.kind == Event::Kind::Opaque || event.kind == Event::Kind::Launch ||
        event.strength == Strength::Uncached || graph.entries[event.entry].unmodelled)
      opaqueEntries.insert(event.entry);
  std::vector<Race> races = findRaces(words);
  for (const Race &race : races)
    if (race.second != unseenAccess && !model[race.second].isStrong())
      racesWithPlain.insert(race.first);
  if (!words.points().empty())
    cycles = findCycles(words, races);
  noteAccessesAcrossBarriers();
}

Doubt Slack::doubtAbout(EventId event) {
  auto doubtAboutEntry = [&](unsigned entry) {
    if (model.graph.entries[entry].kind != Entry::Kind::Kernel)
      return Doubt::UnseenCaller;
    if (facts.faultyEntries.contains(entry))
      return Doubt::Faulty;
    return opaqueEntries.contains(entry) ? Doubt::UnseenCode : Doubt::None;
  };
  unsigned entry = model[event].entry;
  if (Doubt doubt = doubtAboutEntry(entry); doubt != Doubt::None)
    return doubt;
  if (auto doubt = facts.doubts.find(event); doubt != facts.doubts.end())
    return doubt->second;
  // Another kernel that is not understood may rely on anything about the words that it shares.
  for (EventId access : words.accesses()) {
    if (model[access].entry != entry)
      continue;
    if (words.isVersion(access))
      return Doubt::SequenceLock;
    for (EventId partner : words.partners(access))
      if (doubtAboutEntry(model[partner].entry) != Doubt::None)
        return Doubt::UnseenPartner;
  }
  return Doubt::None;
}

} // namespace fencelint
