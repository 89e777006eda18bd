// Finds flags and locks that are polled, set or read by ordinary accesses.

#include "checks/rules/ordering/Searches.h"

namespace fencelint::ordering {
namespace {

/// Whether a path leads from one event to the other with no barrier that joins their threads.
bool areUnseparated(analysis::AnalysisContext &context, EventId from, EventId to,
                    bool blockBarrierCounts) {
  return context.flow
      .reach(from, analysis::Direction::Forward,
             [&](EventId id) {
               return context[id].kind == Event::Kind::Opaque ||
                      (blockBarrierCounts && context[id].kind == Event::Kind::Barrier);
             })
      .contains(to);
}

} // namespace

void Search::checkPoll(const handoff::Signal &signal) {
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
  for (const handoff::Signal *signal : handOffs.readersOf(write)) {
    // Setting a word up, before the barrier that lets the others at it, is no signal.
    bool setsUp = context[write].entry == context[signal->read].entry && write < signal->read &&
                  !areUnseparated(context, write, signal->read, /*blockBarrierCounts=*/true) &&
                  context.graph.terms.constantOf(context[write].value).value_or(0) == 0;
    if (!signal->waits() || setsUp)
      continue;
    bool afterWait = llvm::any_of(context.sharing.aliasesOf(write), [&](EventId read) {
      return signals.find(read) && context[read].entry == context[write].entry && read < write;
    });
    bool onlyWriters = context.isHosts(signal->read) ||
                       llvm::none_of(handOffs.writersOf(*signal),
                                     [&](EventId other) { return context[other].isStrong(); });
    bool resets = context.graph.terms.constantOf(context[write].value) == 0;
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
  const Event &event = context[read];
  const analysis::Location &location = context.locations.of(event);
  bool inBlock = location.space == analysis::Location::Space::Shared ||
                 context.sharing.isPrivateToBlock(event) ||
                 context.sharing.hasManyBlocks(event.entry) == false;
  std::vector<EventId> updates;
  for (EventId other : context.sharing.aliasesOf(read)) {
    const Event &update = context[other];
    if (!context.flow.spend() || update.entry != event.entry || update.mode != AccessMode::Atomic ||
        !update.writes)
      continue;
    // A first guess for a compare-and-swap, or a peek that saves an atomic, may be stale.
    if (update.address == event.address && (context.values.flowsFrom(update.expected, read) ||
                                            context.values.flowsFrom(update.guard, read)))
      return;
    updates.push_back(other);
  }
  if (updates.empty() || handOffs.deliveredTo(read))
    return;
  for (EventId update : updates) {
    if (areUnseparated(context, update, read, inBlock) ||
        areUnseparated(context, read, update, inBlock)) {
      faults.push_back({.kind = Fault::Kind::PlainRead,
                        .event = read,
                        .scope = widestSpan(read),
                        .formalOnly = true,
                        .partner = update});
      return;
    }
  }
}

} // namespace fencelint::ordering
