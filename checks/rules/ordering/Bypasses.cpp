#include "checks/rules/ordering/Bypasses.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {

using handoff::Side;

bool Bypasses::leavesWord(EventId write, EventId sender) {
  auto [entry, isNew] = known.try_emplace({write, sender}, false);
  if (!isNew || payloads.beyond(sender, Side::Release).empty())
    return entry->second;
  return entry->second = llvm::any_of(readersOf(write), [&](EventId read) {
           // What follows a signal without going by it has other hand-offs to order it.
           auto isMissed = [&](EventId event) {
             return !search.signals.find(read) ||
                    (flowsInto(read, {context[event].guard, context[event].address}) &&
                     !isFollowed(read, event));
           };
           std::vector<EventId> relays = relaysOf(read);
           std::erase_if(relays, [&](EventId relay) { return isFollowed(read, relay); });
           return touchesData(read, sender, isMissed) || relaysData(std::move(relays), sender);
         });
}

bool Bypasses::entersWord(EventId write) {
  auto bringsData = [&](EventId read) {
    return context[read].isStrong() && !context.sharing.mayBeWordOf(read, write) &&
           !isFollowed(read, write) &&
           llvm::any_of(search.aliasesAtOnce(read, analysis::Among::Strong), [&](EventId sender) {
             return context[sender].writes && context.sharing.mayBeWordOf(sender, read) &&
                    relaysData({write}, sender);
           });
  };
  return llvm::any_of(context.values.sources(context[write].value), bringsData) ||
         llvm::any_of(context.values.sources(context[write].guard), bringsData);
}

std::vector<EventId> Bypasses::readersOf(EventId write) {
  std::vector<EventId> reads = search.aliasesAtOnce(write, analysis::Among::Strong);
  std::erase_if(reads, [&](EventId read) {
    return !context.budget.spend() || !context[read].reads || !context.values.isUsed(read) ||
           !context.sharing.mayBeWordOf(write, read);
  });
  return reads;
}

bool Bypasses::isFollowed(EventId read, EventId event) {
  return search.signals.find(read) && links.gateOf(read, event);
}

bool Bypasses::flowsInto(EventId read, llvm::ArrayRef<TermId> terms) {
  return llvm::any_of(terms, [&](TermId term) { return context.values.flowsFrom(term, read); });
}

/// The strong writes to other words that may tell of a read's value.
std::vector<EventId> Bypasses::relaysOf(EventId read) {
  std::vector<EventId> relays;
  EventRange events = context.graph.entries[context[read].entry].events;
  for (EventId id : llvm::seq(events.first, events.last))
    if (const Event &write = context[id];
        write.writes && write.isStrong() && write.address != context[read].address &&
        context.budget.spend() &&
        flowsInto(read, {write.guard, write.address, write.value, write.expected}))
      relays.push_back(id);
  return relays;
}

/// Whether a thread may go on from a read to a sender's data.
bool Bypasses::touchesData(EventId read, EventId sender, llvm::function_ref<bool(EventId)> counts) {
  bool isFound = false;
  context.flow.search({read}, analysis::Direction::Forward, [&](const analysis::Step &step) {
    isFound |= payloads.isData(step.event, read) && counts(step.event) &&
               llvm::any_of(payloads.beyond(sender, Side::Release), [&](EventId before) {
                 return payloads.mayMeet(before, step.event, {sender, read});
               });
    return !isFound;
  });
  return isFound;
}

/// Whether those who read some writes, or hear of them in turn, may touch a sender's data.
bool Bypasses::relaysData(std::vector<EventId> relays, EventId sender) {
  std::set<EventId> seen;
  while (!relays.empty() && context.budget.spend()) {
    EventId relay = relays.back();
    relays.pop_back();
    for (EventId read : readersOf(relay)) {
      if (!seen.insert(read).second)
        continue;
      if (touchesData(read, sender, [](EventId) { return true; }))
        return true;
      llvm::append_range(relays, relaysOf(read));
    }
  }
  return false;
}

} // namespace fencelint::ordering
