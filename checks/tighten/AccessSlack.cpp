// What an atomic is there for.

#include "checks/tighten/Slack.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint {

/// Whether the word is in memory that only this GPU's kernels reach.
bool Slack::isOnOneDevice(EventId access) {
  const EventGraph &graph = model.graph;
  const Entry &entry = graph.entries[model[access].entry];
  auto isAllocated = [&](TermId pointer) {
    const std::vector<Place> &places = model.locations.of(pointer).places;
    return !places.empty() && llvm::all_of(places, [&](const Place &place) {
      return llvm::is_contained(graph.deviceAllocations, place.root);
    });
  };
  auto isDevices = [&](const Place &place) {
    if (graph.terms[place.root].op == Op::Variable)
      return true;
    size_t index = llvm::find(entry.parameters, place.root) - entry.parameters.begin();
    auto launches = llvm::make_filter_range(
        graph.launches, [&](const Launch &launch) { return launch.kernel == entry.function; });
    return !launches.empty() && llvm::all_of(launches, [&](const Launch &launch) {
      return index < launch.arguments.size() && isAllocated(launch.arguments[index]);
    });
  };
  const std::vector<Place> &places = model.locations.of(model[access]).places;
  return !facts.mayShareAllocations && !places.empty() && llvm::all_of(places, isDevices) &&
         !words.reachesBeyondSight(access) && llvm::none_of(graph.events, [&](const Event &event) {
           return event.kind == Event::Kind::SetDevice && graph.terms.constantOf(event.value) != 0;
         });
}

/// Whether a tally with no reader in sight may tell someone unseen that other memory is ready, or
/// is free. The reads that it depends on are over in any case, and a histogram's bin announces no
/// other.
bool Slack::mayAnnounce(EventId tally) {
  const Event &event = model[tally];
  bool isBin =
      model.values.has(event.address, ByMemory) && !model.locations.of(event).hasConstantIndex();
  EventRange range = model.graph.entries[event.entry].events;
  return llvm::any_of(llvm::seq(range.first, range.last), [&](EventId id) {
    const Event &other = model[id];
    if (other.kind != Event::Kind::Access || id == tally || words.isInShared(id) ||
        !words.precedes(id, tally))
      return false;
    if (other.writes)
      return !isBin || !other.isStrong() || !words.isTally(id);
    return !isBin && llvm::none_of(std::array{event.address, event.value, event.guard},
                                   [&](TermId term) { return model.values.flowsFrom(term, id); });
  });
}

/// For a seq_cst access.
void Slack::setOrder(EventId access, Need &need) {
  const Event &event = model[access];
  if (auto cycle = cycles.find(access); cycle != cycles.end()) {
    need.doubt = Doubt::Cycle;
    need.evidence = {cycle->second.before, cycle->second.after};
  } else if (leanOnTotalOrder.contains(access)) {
    need.doubt = Doubt::AcrossBarrier;
  } else if (words.reachesBeyondSight(access) || !(isComplete(access) || words.isTally(access))) {
    need.doubt = Doubt::UnseenPartner;
  } else if (isComplete(access)) {
    need.releases = event.writes && !words.isLockAttempt(access);
    need.acquires = words.receives(access);
  } else {
    need.releases = !words.isInShared(access) && mayAnnounce(access);
    need.acquires = words.receives(access);
  }
}

Need Slack::needOfAccess(EventId access) {
  const Event &event = model[access];
  Need need{.acquires = event.acquires, .releases = event.releases, .scope = event.scope};
  if (words.isInShared(access))
    need.scope = ThreadScope::Block;
  else if (isOnOneDevice(access))
    need.scope = std::min(event.scope, ThreadScope::Device);
  if (event.isSequential)
    setOrder(access, need);
  // Its place in the total order may matter to other blocks, wherever its word is.
  if (need.doubt != Doubt::None)
    need.scope = std::max(need.scope, std::min(event.scope, ThreadScope::Device));
  bool loads = event.isIdleUpdate && !event.releases && words.isObserved(access) &&
               isComplete(access) &&
               // Among other updates a load is the slower way to poll.
               llvm::all_of(words.writersOf(access), [&](EventId write) {
                 return !model[write].reads || model[write].change == Change::Exchange;
               });
  need.isOneWay = (loads || (words.actsAsStore(access) && !event.acquires)) &&
                  !cycles.contains(access) && !racesWithPlain.contains(access) &&
                  !words.reachesBeyondSight(access) && event.scope != ThreadScope::System;
  return need;
}

} // namespace fencelint
