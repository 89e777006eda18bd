#include "test/random/oracle/Execution.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::oracle {
namespace {

constexpr Events only(unsigned event) { return Events{1} << event; }

bool isFence(const Event &event) { return event.action.kind == Action::Kind::Fence; }

bool shareAddress(const Event &a, const Event &b) {
  return !isFence(a) && !isFence(b) && a.action.address == b.action.address;
}

} // namespace

bool Execution::areMorallyStrong(const Event &a, const Event &b) const {
  const Placement &one = placements[a.thread];
  const Placement &other = placements[b.thread];
  Scope needed = one.sharesBlockWith(other) ? Scope::Block
                 : one.gpu == other.gpu     ? Scope::Device
                                            : Scope::System;
  return a.thread == b.thread || (a.action.isStrong && b.action.isStrong &&
                                  std::min(a.action.scope, b.action.scope) >= needed);
}

/// The release patterns that end in a write, each with all that precedes it.
Events Execution::releasesOf(unsigned write, const Event &acquire) const {
  Events found = 0;
  for (unsigned head = 0; head <= write; ++head)
    if (const Event &event = events[head];
        event.thread == events[write].thread && event.action.releases &&
        (isFence(event) || shareAddress(event, events[write])) && areMorallyStrong(event, acquire))
      found |= before[head] | only(head);
  return events[write].action.isStrong ? found : 0;
}

Events Execution::synchronisersOf(unsigned last) const {
  const Event &acquire = events[last];
  Events observed = 0;
  for (const Event &read : events)
    if (read.thread == acquire.thread && read.action.isStrong && !read.action.isReduction &&
        (isFence(acquire) || shareAddress(read, acquire)))
      observed |= read.observed;
  Events found = 0;
  for (unsigned write = 0; write < last; ++write)
    if (observed & only(write))
      found |= releasesOf(write, acquire);
  return found;
}

/// No access is to an older value than one that it is caused by.
bool Execution::isCoherent(const Order &order, unsigned later) const {
  const Event &own = events[later];
  return (order[later] & only(later)) == 0 &&
         llvm::all_of(llvm::enumerate(events), [&](auto entry) {
           const Event &earlier = entry.value();
           if (!(order[later] & only(entry.index())) || !shareAddress(earlier, own) ||
               !(earlier.writes || earlier.observed))
             return true;
           return own.writes ? earlier.position < own.position : earlier.position <= own.position;
         });
}

bool Execution::add(Event event) {
  auto id = static_cast<unsigned>(events.size());
  if (event.reads && event.source != initialWrite) {
    const Event &source = events[event.source];
    event.position = source.position;
    if (areMorallyStrong(source, event))
      event.observed = source.observed | only(event.source);
  }
  if (event.writes) {
    ++event.position;
    for (Event &other : events) {
      if (!shareAddress(other, event) || other.position < event.position)
        continue;
      // Nothing comes between an update and the write that it read.
      if (other.position == event.position && other.reads && other.writes)
        return false;
      ++other.position;
    }
  }
  events.push_back(event);
  before.push_back(latest[event.thread]);
  if (event.action.acquires)
    before[id] |= synchronisersOf(id);
  latest[event.thread] = before[id] | only(id);
  return isCoherent(before, id);
}

int64_t Execution::finalValueAt(int64_t address) const {
  const Event *last = nullptr;
  for (const Event &event : events)
    if (event.writes && event.action.address == address &&
        (!last || event.position > last->position))
      last = &event;
  return last ? last->written : 0;
}

bool Execution::causes(const Order &order, unsigned a, unsigned b) const {
  return (order[b] & only(a)) || llvm::any_of(llvm::enumerate(events), [&](auto read) {
           return (order[b] & only(read.index())) && (read.value().observed & only(a));
         });
}

void Execution::search(const Order &order, std::vector<Pair> unordered, Verdict &verdict) const {
  std::erase_if(unordered, [&](Pair pair) {
    return causes(order, pair.first, pair.second) || causes(order, pair.second, pair.first);
  });
  if (verdict.hasRace || (verdict.isAllowed && unordered.empty()))
    return;
  auto all = llvm::seq<unsigned>(events.size());
  for (unsigned a : all)
    for (unsigned b = 0; b < a && events[a].action.isSequential; ++b) {
      if (!events[b].action.isSequential || !areMorallyStrong(events[a], events[b]) ||
          (order[a] & only(b)) || (order[b] & only(a)))
        continue;
      for (auto [first, second] : {Pair(b, a), Pair(a, b)}) {
        Order stronger = order;
        for (unsigned event : all)
          if (event == second || (order[event] & only(second)))
            stronger[event] |= order[first] | only(first);
        if (llvm::all_of(all, [&](unsigned event) {
              return stronger[event] == order[event] || isCoherent(stronger, event);
            }))
          search(stronger, unordered, verdict);
      }
      return;
    }
  verdict = {.isAllowed = true, .hasRace = !unordered.empty()};
}

Execution::Verdict Execution::judge() const {
  std::vector<Pair> conflicts;
  for (auto [a, one] : llvm::enumerate(events))
    for (auto [b, other] : llvm::enumerate(all().take_front(a)))
      if (shareAddress(one, other) && (one.writes || other.writes) && !areMorallyStrong(one, other))
        conflicts.emplace_back(b, a);
  Verdict verdict;
  search(before, std::move(conflicts), verdict);
  return verdict;
}

} // namespace fencelint::oracle
