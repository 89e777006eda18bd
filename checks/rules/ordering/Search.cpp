#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {

Diagnosis Search::diagnose() {
  Diagnosis diagnosis;
  for (auto [index, entry] : llvm::enumerate(context.graph.entries)) {

    context.budget.workOn(index);
    for (EventId id = entry.events.first; id < entry.events.last && context.budget.spend(); ++id) {
      if (context[id].kind != Event::Kind::Access ||
          (entry.kind == Entry::Kind::Host && context.sharing.aliasesElsewhere(id).empty()))
        continue;
#define FENCELINT_ROW(check, name, on) check::examine(*this, id);
      FENCELINT_ORDERING_CHECKS(FENCELINT_ROW)
#undef FENCELINT_ROW
      sides.clear();
    }
    if (context.budget.isSpent()) {
      diagnosis.abandoned.push_back(index);
      handOffs.forget();
    } else {
      for (Fault &fault : faults)
        (fault.isInDoubt() ? diagnosis.doubts : diagnosis.faults).push_back(std::move(fault));
    }
    faults.clear();
  }
  context.budget.workOnUnit();
  return diagnosis;
}

void Search::report(const FaultKind &kind, std::optional<Fault> fault) {
  if (!fault)
    return;
  fault->kind = &kind;
  faults.push_back(std::move(*fault));
}

ThreadScope Search::widestSpan(EventId word) {
  if (context.locations.of(context[word]).isShared())
    return ThreadScope::Block;
  return context.isHosts(word) || context.sharing.isSharedWithHost(word) ||
                 context.sharing.mayBeAcrossDevices(word)
             ? ThreadScope::System
             : ThreadScope::Device;
}

// Kernels in the default stream of one GPU take turns, unless a wait shows that they cannot.
std::vector<EventId> Search::aliasesAtOnce(EventId access, analysis::Among among) {
  std::vector<EventId> all = context.sharing.aliasesAnywhere(access, among);
  auto takesTurns = [&](EventId id) {
    return !context.shapes.launchesOf(context[id].entry).empty() &&
           !context.shapes.mayOverlapItself(context[id].entry) &&
           llvm::none_of(signals.in(context.graph.entries[context[id].entry].events),
                         std::mem_fn(&handoff::Signal::waits));
  };
  if (takesTurns(access) && !context.sharing.mayBeAcrossDevices(access))
    std::erase_if(all, [&](EventId other) {
      return context[other].entry != context[access].entry && takesTurns(other);
    });
  return all;
}

const handoff::Signal *Search::waitFor(EventId store) {
  const Event &event = context[store];
  std::optional<int64_t> value = context.graph.terms.constantOf(event.value);
  for (const handoff::Signal *signal : handOffs.readersOf(store)) {
    if (!signal->waits())
      continue;
    // Setting a word up, before the barrier that lets the others at it, is no signal.
    if (event.entry == context[signal->read].entry && store < signal->read &&
        (value ? *value == 0 : context.flow.leads(store, signal->read)) &&
        !context.flow.leads(
            store, signal->read,
            [&](EventId id) {
              return context[id].waits() || context[id].kind == Event::Kind::Unknown;
            }))
      continue;
    bool followsWait = llvm::any_of(context.sharing.aliasesBeside(store), [&](EventId read) {
      return read < store && signals.find(read);
    });
    bool hasNoStrongWriter = context.isHosts(signal->read) ||
                             llvm::none_of(handOffs.writersOf(*signal), [&](EventId other) {
                               return context[other].isStrong();
                             });
    if (followsWait || (hasNoStrongWriter && value != 0))
      return signal;
  }
  return nullptr;
}

} // namespace fencelint::ordering
