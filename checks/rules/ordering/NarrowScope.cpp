// Finds atomics whose scope leaves out threads that use their word.

#include "checks/rules/ordering/Searches.h"

namespace fencelint::ordering {
namespace {

/// Whether only one block gets to an access: a numbered one, or the one that drew a ticket.
bool isByOneBlock(analysis::AnalysisContext &context, const Event &access) {
  return llvm::any_of(context.conditions.facts(access.guard), [&](auto fact) {
    if (!fact.second || context.graph.terms[fact.first].op != Op::Equal)
      return false;
    if (context.values.has(fact.first, analysis::ByMemory))
      return llvm::any_of(context.values.sources(fact.first), [&](EventId read) {
        return context[read].writes && context[read].scope > ThreadScope::Block &&
               context.locations.of(context[read]).hasConstantIndex();
      });
    Term test = context.graph.terms[fact.first];
    return (context.locations.owners(context.locations.indexOf(test.a)) & analysis::ByBlock) != 0 ||
           (context.locations.owners(context.locations.indexOf(test.b)) & analysis::ByBlock) != 0;
  });
}

} // namespace

void Search::checkScope(EventId atomic) {
  const Event &event = context[atomic];
  const analysis::Location &location = context.locations.of(event);
  if (event.scope == ThreadScope::System || location.space != analysis::Location::Space::Global)
    return;
  if (context.sharing.isSharedWithHost(atomic) ||
      context.sharing.isSharedAcrossDevices(atomic, atomic)) {
    faults.push_back({Fault::Kind::NarrowAtomic, atomic, ThreadScope::System});
    return;
  }

  // A word that looks like one block's own may still be a signal to its neighbour.
  ThreadScope needed = ThreadScope::Block;
  if (event.scope == ThreadScope::Block && context.sharing.hasManyBlocks(event.entry) == true &&
      !context.sharing.isPrivateToBlock(event) && !isByOneBlock(context, event))
    needed = ThreadScope::Device;
  if (event.scope == ThreadScope::Block || context.sharing.mayBeAcrossDevices(atomic)) {
    if (const handoff::Signal *signal = signals.find(atomic); signal && signal->waits())
      for (EventId write : handOffs.writersOf(*signal))
        needed = std::max(needed, handOffs.spanOf(write, atomic).demanded);
    for (const handoff::Signal *reader : handOffs.readersOf(atomic))
      if (reader->waits())
        needed = std::max(needed, handOffs.spanOf(atomic, reader->read).demanded);
  }
  if (needed > event.scope &&
      (event.scope != ThreadScope::Cluster || needed == ThreadScope::System))
    faults.push_back({Fault::Kind::NarrowAtomic, atomic, needed});
}

} // namespace fencelint::ordering
