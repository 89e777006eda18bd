#include "checks/protocols/Searches.h"

namespace fencelint {
namespace {

/// Whether only one block gets to an access: a numbered one, or the one that drew a ticket.
bool isByOneBlock(Model &model, const Event &access) {
  return llvm::any_of(model.conditions.facts(access.guard), [&](auto fact) {
    if (!fact.second || model.graph.terms[fact.first].op != Op::Equal)
      return false;
    if (model.values.has(fact.first, ByMemory))
      return llvm::any_of(model.values.sources(fact.first), [&](EventId read) {
        return model[read].writes && model[read].scope > ThreadScope::Block &&
               model.locations.of(model[read]).hasConstantIndex();
      });
    Term test = model.graph.terms[fact.first];
    return (model.locations.owners(model.locations.indexOf(test.a)) & ByBlock) != 0 ||
           (model.locations.owners(model.locations.indexOf(test.b)) & ByBlock) != 0;
  });
}

} // namespace

void Search::checkScope(EventId atomic) {
  const Event &event = model[atomic];
  const Location &location = model.locations.of(event);
  if (event.scope == ThreadScope::System || location.space != Location::Space::Global)
    return;
  if (model.sharing.isSharedWithHost(atomic) ||
      model.sharing.isSharedAcrossDevices(atomic, atomic)) {
    faults.push_back({Fault::Kind::NarrowAtomic, atomic, ThreadScope::System});
    return;
  }

  // A word that looks like one block's own may still be a signal to its neighbour.
  ThreadScope needed = ThreadScope::Block;
  if (event.scope == ThreadScope::Block && model.sharing.hasManyBlocks(event.entry) == true &&
      !model.sharing.isPrivateToBlock(event) && !isByOneBlock(model, event))
    needed = ThreadScope::Device;
  if (event.scope == ThreadScope::Block || model.sharing.mayBeAcrossDevices(atomic)) {
    if (const Signal *signal = signals.find(atomic); signal && signal->waits())
      for (EventId write : handOffs.writersOf(*signal))
        needed = std::max(needed, handOffs.spanOf(write, atomic).demanded);
    for (const Signal *reader : handOffs.readersOf(atomic))
      if (reader->waits())
        needed = std::max(needed, handOffs.spanOf(atomic, reader->read).demanded);
  }
  if (needed > event.scope &&
      (event.scope != ThreadScope::Cluster || needed == ThreadScope::System))
    faults.push_back({Fault::Kind::NarrowAtomic, atomic, needed});
}

} // namespace fencelint
