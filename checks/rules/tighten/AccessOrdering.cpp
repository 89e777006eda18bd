// What an atomic is there for.

#include "checks/rules/tighten/TighteningAnalysis.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint::tighten {

/// Whether the word is in memory that only this GPU's kernels reach.
bool TighteningAnalysis::isOnOneDevice(EventId access) {
  const EventGraph &graph = context.graph;
  const Entry &entry = graph.entries[context[access].entry];
  auto isAllocated = [&](TermId pointer) {
    const std::vector<analysis::Place> &places = context.locations.of(pointer).places;
    return !places.empty() && llvm::all_of(places, [&](const analysis::Place &place) {
      return llvm::is_contained(graph.deviceAllocations, place.root);
    });
  };
  auto isDevices = [&](const analysis::Place &place) {
    if (graph.terms[place.root].op == Op::Variable)
      return true;
    size_t index = llvm::find(entry.parameters, place.root) - entry.parameters.begin();
    auto launches = llvm::make_filter_range(
        graph.launches, [&](const Launch &launch) { return launch.kernel == entry.function; });
    return !launches.empty() && llvm::all_of(launches, [&](const Launch &launch) {
      return index < launch.arguments.size() && isAllocated(launch.arguments[index]);
    });
  };
  const std::vector<analysis::Place> &places = context.locations.of(context[access]).places;
  return !facts.mayShareAllocations && !places.empty() && llvm::all_of(places, isDevices) &&
         !words.reachesBeyondSight(access) && llvm::none_of(graph.events, [&](const Event &event) {
           return event.kind == Event::Kind::SetDevice && graph.terms.constantOf(event.value) != 0;
         });
}

/// Whether a tally with no reader in sight may tell someone unseen that other memory is ready, or
/// is free. The reads that it depends on are over in any case, and a histogram's bin announces no
/// other.
bool TighteningAnalysis::mayAnnounce(EventId tally) {
  const Event &event = context[tally];
  bool isBin = context.values.has(event.address, analysis::ByMemory) &&
               !context.locations.of(event).isFixed();
  EventRange range = context.graph.entries[event.entry].events;
  return llvm::any_of(llvm::seq(range.first, range.last), [&](EventId id) {
    const Event &other = context[id];
    if (other.kind != Event::Kind::Access || id == tally || words.isInShared(id) ||
        !words.precedes(id, tally))
      return false;
    if (other.writes)
      return !isBin || !other.isStrong() || !words.isTally(id);
    return !isBin && llvm::none_of(std::array{event.address, event.value, event.guard},
                                   [&](TermId term) { return context.values.flowsFrom(term, id); });
  });
}

/// For a seq_cst access.
void TighteningAnalysis::setOrder(EventId access, RequiredOrdering &need) {
  const Event &event = context[access];
  if (auto cycle = cycles.find(access); cycle != cycles.end()) {
    need.keepReason = KeepReason::Cycle;
    need.evidence = {cycle->second.before, cycle->second.after};
  } else if (leanOnTotalOrder.contains(access)) {
    need.keepReason = KeepReason::AcrossBarrier;
  } else if (words.reachesBeyondSight(access) || !(isComplete(access) || words.isTally(access))) {
    need.keepReason = KeepReason::UnseenPartner;
  } else if (isComplete(access)) {
    need.releases = event.writes && !words.isLockAttempt(access);
    need.acquires = words.receives(access);
  } else {
    need.releases = !words.isInShared(access) && mayAnnounce(access);
    need.acquires = words.receives(access);
  }
}

RequiredOrdering TighteningAnalysis::needOfAccess(EventId access) {
  const Event &event = context[access];
  RequiredOrdering need{
      .acquires = event.acquires, .releases = event.releases, .scope = event.scope};
  if (words.isInShared(access))
    need.scope = ThreadScope::Block;
  else if (isOnOneDevice(access))
    need.scope = std::min(event.scope, ThreadScope::Device);
  if (event.isSequential)
    setOrder(access, need);
  // Its place in the total order may matter to other blocks, wherever its word is.
  if (need.keepReason != KeepReason::None)
    need.scope = std::max(need.scope, std::min(event.scope, ThreadScope::Device));
  bool loads = event.isIdleUpdate && !event.releases && words.isObserved(access) &&
               isComplete(access) &&
               // Among other updates a load is the slower way to poll.
               llvm::all_of(words.writersOf(access), [&](EventId write) {
                 return !context[write].reads || context[write].rmw == RmwKind::Exchange;
               });
  need.isOneWay = (loads || (words.actsAsStore(access) && !event.acquires)) &&
                  !cycles.contains(access) && !racesWithPlain.contains(access) &&
                  !words.reachesBeyondSight(access) && event.scope != ThreadScope::System;
  return need;
}

} // namespace fencelint::tighten
