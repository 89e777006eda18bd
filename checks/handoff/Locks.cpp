// Tells locks from other signals, and finds those that a thread holds.

#include "checks/handoff/HandOffs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint::handoff {

bool HandOffs::isLock(EventId read) {
  const Signal *signal = signals.find(read);
  if (!signal || !context[read].writes || signals.isUpdate(read) || counts(context[read].rmw) ||
      isExtremum(context[read].rmw))
    return false;
  return llvm::any_of(writersOf(*signal), [&](EventId write) {
    return write > read && context[write].address == context[read].address &&
           context.graph.terms.constantOf(context[write].value) && signals.gate(*signal, write) &&
           context.flow.leads(read, write);
  });
}

/// The reads that take the locks which a thread may hold at an event.
const std::vector<EventId> &HandOffs::locksHeldAt(EventId event) {
  auto [entry, isNew] = locksHeld.try_emplace(event);
  if (!isNew)
    return entry->second;
  for (const Signal &lock :
       signals.in({context.graph.entries[context[event].entry].events.first, event})) {
    auto frees = [&](EventId id) {
      return id != lock.read && context[id].writes &&
             context[id].address == context[lock.read].address;
    };
    // Where a leader frees it, a path for the other threads leads round that write.
    if (context.budget.spend() && isLock(lock.read) && signals.gate(lock, event) &&
        llvm::none_of(llvm::seq(lock.read, event), frees))
      entry->second.push_back(lock.read);
  }
  return entry->second;
}

/// Whether one lock covers both ends of a hand-off, and so has to order it.
bool HandOffs::belongsToLock(const HandOff &handOff) {
  auto isHeldAt = [&](EventId lock, EventId event) {
    return llvm::any_of(locksHeldAt(event),
                        [&](EventId other) { return context.sharing.mayAlias(lock, other); });
  };
  return llvm::any_of(locksHeldAt(handOff.signal->read), [&](EventId lock) {
    return !context.sharing.mayBeWordOf(handOff.signal->read, lock) &&
           isHeldAt(lock, handOff.before) && isHeldAt(lock, handOff.after);
  });
}

} // namespace fencelint::handoff
