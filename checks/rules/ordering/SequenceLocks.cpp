#include "checks/rules/ordering/SequenceLocks.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {

bool lacksInnerFence(Search &search, llvm::ArrayRef<EventId> accesses) {
  analysis::AnalysisContext &context = search.context;
  std::set<EventId> counters(accesses.begin(), accesses.end());
  auto dataBetween = [&](EventId first, EventId second, bool Event::*touches) {
    std::vector<EventId> data;
    for (EventId id : llvm::seq(first, second))
      if (context[id].*touches && !counters.contains(id))
        data.push_back(id);
    return data;
  };
  auto isUnfenced = [&](EventId from, EventId to, bool Event::*orders, EventId counter) {
    return context.flow.leads(from, to, [&](EventId id) {
      return context[id].kind == Event::Kind::Fence && context[id].*orders &&
             context[id].scope >= search.widestSpan(counter);
    });
  };
  bool isSequenceLock = false;
  bool lacksFence = false;
  std::optional<EventId> lastWrite;
  for (EventId access : counters) {
    const handoff::Signal *wait = search.signals.find(access);
    if (std::optional<EventRange> looks = wait ? search.signals.looksOf(*wait) : std::nullopt)
      for (EventId data : dataBetween(looks->first + 1, looks->last, &Event::reads)) {
        isSequenceLock = true;
        lacksFence |= isUnfenced(data, looks->last, &Event::acquires, access);
      }
    if (!context[access].writes)
      continue;
    if (lastWrite && context[*lastWrite].entry == context[access].entry)
      for (EventId data : dataBetween(*lastWrite, access, &Event::writes))
        lacksFence |= isUnfenced(*lastWrite, data, &Event::releases, access);
    lastWrite = access;
  }
  return isSequenceLock && lacksFence;
}

} // namespace fencelint::ordering
