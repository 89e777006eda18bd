#include "checks/protocols/Searches.h"

namespace fencelint {
namespace {

/// Whether a path leads from one event to the other with no barrier that joins their threads.
bool areUnseparated(Model &model, EventId from, EventId to, bool blockBarrierCounts) {
  return model.flow
      .reach(from, Direction::Forward,
             [&](EventId id) {
               return model[id].kind == Event::Kind::Opaque ||
                      (blockBarrierCounts && model[id].kind == Event::Kind::Barrier);
             })
      .contains(to);
}

} // namespace

void Search::checkPoll(const Signal &signal) {
  Fault fault{Fault::Kind::PlainPoll, signal.read, widestSpan(signal.read)};
  for (EventId write : handOffs.writersOf(signal)) {
    fault.partner = write;
    fault.scope = std::max(fault.scope, handOffs.spanOf(write, signal.read).safe);
  }
  faults.push_back(fault);
}

void Search::checkPlainWrite(EventId write) {
  if (signals.all().empty())
    return;
  for (const Signal *signal : handOffs.readersOf(write)) {
    // Setting a word up, before the barrier that lets the others at it, is no signal.
    bool setsUp = model[write].entry == model[signal->read].entry && write < signal->read &&
                  !areUnseparated(model, write, signal->read, /*blockBarrierCounts=*/true) &&
                  model.graph.terms.constantOf(model[write].value).value_or(0) == 0;
    if (!signal->waits() || setsUp)
      continue;
    bool afterWait = llvm::any_of(model.sharing.aliasesOf(write), [&](EventId read) {
      return signals.find(read) && model[read].entry == model[write].entry && read < write;
    });
    bool onlyWriters = model.isHosts(signal->read) ||
                       llvm::none_of(handOffs.writersOf(*signal),
                                     [&](EventId other) { return model[other].isStrong(); });
    bool resets = model.graph.terms.constantOf(model[write].value) == 0;
    if (!afterWait && (resets || !onlyWriters))
      continue;
    faults.push_back({.kind = Fault::Kind::PlainSignal,
                      .event = write,
                      .scope = handOffs.spanOf(write, signal->read).safe,
                      .partner = signal->read});
    checkRelease(write);
    return;
  }
}

void Search::checkPlainRead(EventId read) {
  const Event &event = model[read];
  const Location &location = model.locations.of(event);
  bool inBlock = location.space == Location::Space::Shared ||
                 model.sharing.isPrivateToBlock(event) ||
                 model.sharing.hasManyBlocks(event.entry) == false;
  std::vector<EventId> updates;
  for (EventId other : model.sharing.aliasesOf(read)) {
    const Event &update = model[other];
    if (!model.flow.spend() || update.entry != event.entry || update.strength != Strength::Atomic ||
        !update.writes)
      continue;
    // A first guess for a compare-and-swap, or a peek that saves an atomic, may be stale.
    if (update.address == event.address && (model.values.flowsFrom(update.expected, read) ||
                                            model.values.flowsFrom(update.guard, read)))
      return;
    updates.push_back(other);
  }
  if (updates.empty() || handOffs.deliveredTo(read))
    return;
  for (EventId update : updates) {
    if (areUnseparated(model, update, read, inBlock) ||
        areUnseparated(model, read, update, inBlock)) {
      faults.push_back({.kind = Fault::Kind::PlainRead,
                        .event = read,
                        .scope = widestSpan(read),
                        .formalOnly = true,
                        .partner = update});
      return;
    }
  }
}

} // namespace fencelint
