#include "checks/analysis/Strangers.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::analysis {

Strangers::Strangers(AnalysisContext &context)
    : context(context), kernels(context.graph.entries.size()) {
  for (auto [index, entry] : llvm::enumerate(context.graph.entries)) {
    if (entry.kind == Entry::Kind::Host)
      continue;
    for (EventId id : llvm::seq(entry.events.first, entry.events.last))
      if (context[id].isStrong())
        kernels[index].strong.push_back(id);
      else if (context[id].kind == Event::Kind::Unknown)
        kernels[index].unknown = id;
    if (context.shapes.isLaunched(index) || entry.hasUnseenLaunch)
      launched.push_back(index);
    if (isInStream(index))
      inStreams.push_back(index);
  }
}

bool Strangers::isInStream(unsigned entry) const {
  return context.shapes.mayOverlapItself(entry) || context.graph.entries[entry].hasUnseenLaunch;
}

bool Strangers::mayBeOneWord(EventId a, EventId b) {
  const Location &one = context.locations.of(context[a]);
  const Location &other = context.locations.of(context[b]);
  if (one.isShared() || other.isShared() || context[a].size != context[b].size ||
      context.sharing.mayAlias(a, b))
    return false;
  if (context.sharing.mayBeDisguisedAlias(a, b))
    return true;
  // What tells two words apart within one launch does not between two.
  bool mayBeTwoLaunches = context[a].entry != context[b].entry || isInStream(context[a].entry);
  auto isPassed = [&](const Place &place) {
    return context.graph.terms[place.root].op != Op::Variable;
  };
  auto hasUnknownArguments = [&](EventId access) {
    unsigned entry = context[access].entry;
    return context.shapes.launchesOf(entry).empty() || context.graph.entries[entry].hasUnseenLaunch;
  };
  return mayBeTwoLaunches && llvm::any_of(one.places, [&](const Place &x) {
           return llvm::any_of(other.places, [&](const Place &y) {
             if (context.buffers.shareAllocation(x.root, y.root))
               return context.buffers.isPassedAtOffset(x.root) ||
                      context.buffers.isPassedAtOffset(y.root);
             return context[a].entry != context[b].entry && isPassed(x) && isPassed(y) &&
                    (hasUnknownArguments(a) || hasUnknownArguments(b));
           });
         });
}

std::optional<EventId> Strangers::findTo(EventId access) {
  if (context.isHosts(access) || context.locations.of(context[access]).isShared())
    return std::nullopt;
  unsigned own = context[access].entry;
  auto findIn = [&](unsigned entry) {
    for (EventId other : kernels[entry].strong)
      if (context.budget.spend() && mayBeOneWord(access, other))
        return std::optional(other);
    return entry == own ? std::nullopt : kernels[entry].unknown;
  };
  for (unsigned entry :
       isInStream(own) || context.sharing.mayBeAcrossDevices(access) ? launched : inStreams)
    if (std::optional<EventId> found = entry == own ? std::nullopt : findIn(entry))
      return found;
  return findIn(own);
}

} // namespace fencelint::analysis
