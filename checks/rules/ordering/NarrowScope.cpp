// fencelint-narrow-scope: an atomic or a fence whose scope leaves out threads that rely on it.

#include "checks/rules/ordering/Repairs.h"

#include "llvm/Support/FormatVariadic.h"

namespace fencelint::ordering::narrowScope {
namespace {

llvm::StringRef sharers(ThreadScope scope) {
  return scope == ThreadScope::System ? "the host or another GPU" : "other blocks";
}

std::string advice(const Fault &fault) {
  return llvm::formatv("use {0} scope", scopeName(fault.scope));
}

Wording wordFence(const Fault &fault, const Event &) {
  return {llvm::formatv("this signal is shared with {0}, which its fence does not span, so they "
                        "can see stale data",
                        sharers(fault.scope)),
          advice(fault)};
}

Wording wordAtomic(const Fault &fault, const Event &atomic) {
  return {llvm::formatv("this atomic has {0} scope, but its word is shared with {1}, so updates "
                        "can be lost or go unseen",
                        scopeName(atomic.scope), sharers(fault.scope)),
          advice(fault)};
}

bool widenFences(Repairs &repairs, const Fault &fault) {
  if (repairs.areWellPlaced(fault.narrowFences, fault) &&
      llvm::all_of(fault.narrowFences, [&](EventId fence) {
        return repairs.unit.locator.levelOf(fence, repairs.narrowFences) == 0 &&
               repairs.widen(fence, fault.scope);
      }))
    return true;
  repairs.discard();
  return addOrdering(repairs, fault);
}

bool widenAtomic(Repairs &repairs, const Fault &fault) {
  return repairs.level == 0 && repairs.widen(fault.event, fault.scope);
}

constexpr FaultKind narrowFence{narrowScopeCheck, FaultKind::Proof::HandOff, wordFence,
                                widenFences};
constexpr FaultKind narrowAtomic{narrowScopeCheck, FaultKind::Proof::Race, wordAtomic, widenAtomic};

/// Whether only the block that drew a certain ticket gets to an access. The conflict query does not
/// know that no two threads draw the same.
bool isBehindTicket(analysis::AnalysisContext &context, const Event &access) {
  return llvm::any_of(context.conditions.facts(access.guard), [&](auto fact) {
    return fact.second && context.graph.terms[fact.first].op == Op::Equal &&
           llvm::any_of(context.values.sources(fact.first), [&](EventId read) {
             return context[read].writes && context[read].scope > ThreadScope::Block &&
                    context.locations.of(context[read]).isFixed();
           });
  });
}

/// Whether an address comes from a counter that only one block draws from, as its own stack's does.
bool isFromOwnCounter(analysis::AnalysisContext &context, const Event &access) {
  return llvm::any_of(context.values.sources(access.address), [&](EventId read) {
    return context[read].rmw != RmwKind::None &&
           context.values.has(context[read].address, analysis::ByBlock) &&
           !context.values.has(context[read].address, analysis::Divergent);
  });
}

/// The scope that holds the other side of each wait that an atomic takes part in.
ThreadScope spanOfWaits(Search &search, EventId atomic) {
  ThreadScope needed = ThreadScope::Block;
  if (const handoff::Signal *signal = search.signals.find(atomic); signal && signal->waits())
    for (EventId write : search.handOffs.writersOf(*signal))
      needed = std::max(needed, search.handOffs.spanOf(write, atomic).demanded);
  for (const handoff::Signal *reader : search.handOffs.readersOf(atomic))
    if (reader->waits())
      needed = std::max(needed, search.handOffs.spanOf(atomic, reader->read).demanded);
  return needed;
}

std::optional<Fault> findNarrowAtomic(Search &search, EventId atomic) {
  analysis::AnalysisContext &context = search.context;
  const Event &event = context[atomic];
  if (event.mode != AccessMode::Atomic || event.scope == ThreadScope::System ||
      context.locations.of(event).space != AddressSpace::Global)
    return std::nullopt;
  Fault fault{.event = atomic, .scope = ThreadScope::System};
  // An import does not show that the owner uses the word meanwhile, as a wait does.
  if (context.sharing.isSharedWithHost(atomic) ||
      (context.sharing.isSharedAcrossDevices(atomic, atomic) &&
       !context.sharing.isImported(atomic)))
    return fault;

  bool isOfBlock = event.scope == ThreadScope::Block;
  if (isOfBlock || context.sharing.mayBeAcrossDevices(atomic) ||
      search.handOffs.mayReachPeers(atomic)) {
    fault.scope = spanOfWaits(search, atomic);
    if (fault.scope > event.scope && (isOfBlock || fault.scope == ThreadScope::System))
      return fault;
  }
  if (!isOfBlock || context.shapes.hasManyBlocks(event.entry) != true ||
      isBehindTicket(context, event) || isFromOwnCounter(context, event))
    return std::nullopt;
  fault.scope = ThreadScope::Device;
  fault.conflict = context.conflicts.between(atomic, atomic, analysis::Relation::OtherBlock);
  // Where each block has a branch of its own, the word's other users are in those. A signal may
  // keep them apart in time.
  if (context.values.has(event.guard, analysis::ByBlock) &&
      search.signals.in(context.graph.entries[event.entry].events).empty())
    for (EventId other : context.sharing.aliasesBeside(atomic, analysis::Among::Strong))
      if (!fault.conflict->isPossible() && context.budget.spend() &&
          (event.writes || context[other].writes) && context[other].address == event.address)
        fault.conflict = context.conflicts.between(atomic, other, analysis::Relation::OtherBlock);
  return fault.conflict->isPossible() ? std::optional(fault) : std::nullopt;
}

} // namespace

void examine(Search &search, EventId access) {
  search.report(narrowAtomic, findNarrowAtomic(search, access));
  for (handoff::Side side : {handoff::Side::Release, handoff::Side::Acquire})
    search.report(narrowFence, search.judge(access, side).narrow);
}

} // namespace fencelint::ordering::narrowScope
