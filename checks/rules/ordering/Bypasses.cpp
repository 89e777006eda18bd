#include "checks/rules/ordering/Bypasses.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {

using handoff::Side;

namespace {

/// Whether an event may go by a value that it does not show, such as a copy's length.
bool hidesOperands(const Event &event) {
  return event.isUnseen() || event.kind == Event::Kind::AsyncIssue ||
         (event.kind == Event::Kind::Access && event.size == 0);
}

} // namespace

bool Bypasses::leavesWord(EventId write, EventId sender) {
  auto [entry, isNew] = known.try_emplace({write, sender}, false);
  if (!isNew || payloads.beyond(sender, Side::Release).empty())
    return entry->second;
  return entry->second = llvm::any_of(readersOf(write), [&](EventId read) {
           // What follows a signal without going by it has other hand-offs to order it.
           auto isMissed = [&](EventId event) {
             return !search.signals.find(read) || isLoadedOnSpec(event) ||
                    ((hidesOperands(context[event]) || decidesUse(read, event) ||
                      flowsInto(read, {context[event].guard, context[event].address})) &&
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

std::optional<EventId> Bypasses::racingLook(EventId read, EventId data) {
  auto races = [&](EventId look) {
    bool isShared = context.locations.of(context[look]).isShared();
    return llvm::any_of(search.aliasesAtOnce(look, analysis::Among::Writes), [&](EventId write) {
      return context.budget.spend() && !context.isHosts(write) &&
             !context.flow.areSeparated(look, write,
                                        isShared ? ThreadScope::Warp : ThreadScope::Cluster) &&
             !context.conflicts.neverMeet(look, write);
    });
  };
  for (auto fact : context.conditions.factsBeyond(context[read].guard, context[data].guard))
    for (EventId look : context.values.sources(fact.first))
      if (look < read && !context[look].isStrong() && !search.signals.find(look) && races(look))
        return look;
  auto readsWord = [&](EventId id) {
    return context[id].isStrong() && context[id].reads && context.sharing.mayBeWordOf(id, read);
  };
  if (context[data].reads)
    for (EventId guess : context.sharing.aliasesBeside(read))
      if (context.budget.spend() && context[guess].reads && !context[guess].isStrong() &&
          !search.signals.find(guess) && context.sharing.mayBeWordOf(guess, read) &&
          context.flow.leads(guess, data, readsWord) && races(guess))
        return guess;
  return std::nullopt;
}

std::vector<EventId> Bypasses::readersOf(EventId write) {
  std::vector<EventId> reads = search.aliasesAtOnce(write, analysis::Among::Strong);
  std::erase_if(reads, [&](EventId read) {
    return !context.budget.spend() || !context[read].reads ||
           !context.sharing.mayBeWordOf(write, read) || !mayBeUsed(read);
  });
  return reads;
}

/// Nobody loads for nothing, even if the value is lost from sight.
bool Bypasses::mayBeUsed(EventId read) {
  bool isFound = !context[read].writes || context.values.isUsed(read);
  if (!isFound)
    context.flow.search({read}, analysis::Direction::Forward, [&](const analysis::Step &step) {
      isFound |= hidesOperands(context[step.event]);
      return !isFound;
    });
  return isFound;
}

bool Bypasses::isFollowed(EventId read, EventId event) {
  return search.signals.find(read) && links.gateOf(read, event);
}

/// A strong load that no signal leads to races with nothing, yet a word may decide if it is used.
bool Bypasses::isLoadedOnSpec(EventId load) {
  const Event &event = context[load];
  return event.isStrong() && !event.writes && !search.signals.find(load) &&
         llvm::none_of(search.signals.in({context.graph.entries[event.entry].events.first, load}),
                       [&](const handoff::Signal &signal) {
                         return context.budget.spend() && context.flow.mayLead(signal.read, load) &&
                                links.gateOf(signal.read, load);
                       });
}

/// Whether a read has a say in whether, or how, a load's value is used.
bool Bypasses::decidesUse(EventId read, EventId load) {
  EventId last = context.graph.entries[context[load].entry].events.last;
  return load != read && context[load].reads && context.budget.spend(last - load) &&
         llvm::any_of(llvm::seq(load + 1, last), [&](EventId id) {
           const Event &use = context[id];
           return flowsInto(load, {use.address, use.value}) &&
                  flowsInto(read, {use.guard, use.address, use.value});
         });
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
    auto isMet = [&](EventId before) {
      return payloads.mayMeet(before, step.event, {sender, read});
    };
    if (payloads.isData(step.event, read))
      isFound |= counts(step.event) && llvm::any_of(payloads.beyond(sender, Side::Release), isMet);
    else if (context[step.event].kind != Event::Kind::Access && hidesOperands(context[step.event]))
      isFound |= !context.isHosts(read) && counts(step.event);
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
