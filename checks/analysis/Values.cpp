#include "checks/analysis/Values.h"

#include "checks/core/Limits.h"

namespace fencelint::analysis {

/// Fills in `writes`, and returns the reads of shared memory with the variable of each.
std::vector<std::pair<EventId, TermId>> Values::sortSharedAccesses() {
  std::vector<std::pair<EventId, TermId>> reads;
  for (auto [id, event] : llvm::enumerate(graph.events)) {
    TermId variable = event.kind == Event::Kind::Access ? sharedVariable(event.address) : 0;
    if (variable && event.writes)
      writes[{event.entry, variable}].push_back(id);
    else if (variable && event.mode != AccessMode::Atomic)
      reads.emplace_back(id, variable);
    if (variable && event.writes && isCell(event.address))
      writes[{event.entry, event.address}].push_back(id);
  }
  for (auto &[read, variable] : reads)
    if (const Event &event = graph.events[read];
        isCell(event.address) && writes.contains({event.entry, event.address}))
      variable = event.address;
  return reads;
}

Values::Values(EventGraph &graph) : graph(graph) {
  std::vector<std::pair<EventId, TermId>> reads = sortSharedAccesses();
  // Which variables pass a signal on shows only once some are followed, so this goes in rounds.
  auto passesSignal = [&](EventId write) {
    const Event &event = graph.events[write];
    return has(graph.terms.constantOf(event.value) ? event.guard : event.value, ByStrongRead);
  };
  for (bool isFirst = true, found = true; std::exchange(found, false); isFirst = false) {
    std::map<const void *, bool> signalling;
    for (auto [read, variable] : reads) {
      const Event &event = graph.events[read];
      const auto &own = writes[{event.entry, variable}];
      if (own.size() > limits::writesToFollow) {
        auto [verdict, isNew] = signalling.try_emplace(&own, false);
        verdict->second |= isNew && !isFirst && llvm::any_of(own, passesSignal);
        if (!verdict->second)
          continue;
      }
      // A volatile flag that is polled is a signal in its own right.
      bool isPolled =
          event.mode != AccessMode::Plain && event.loop >= 0 &&
          llvm::none_of(own, [&](EventId write) { return graph.events[write].loop == event.loop; });
      if (!isPolled && llvm::none_of(own, [&](EventId write) {
            return graph.events[write].rmw != RmwKind::None;
          }))
        found |= writesSeenBy.try_emplace(read, own).second;
    }
    if (found |= isFirst; found)
      settleTraits();
  }
}

void Values::settleTraits() {
  known.assign(graph.terms.size(), 0);
  for (bool changed = true; std::exchange(changed, false);) {
    for (TermId term = 1; term < known.size(); ++term) {
      unsigned traits = known[term] | computeTraits(term);
      changed |= std::exchange(known[term], traits) != traits;
    }
  }
}

/// Whether an address is of one cell that all threads carve out of dynamic shared memory alike. The
/// rest of that memory holds other things.
bool Values::isCell(TermId address) const {
  bool isCarved = false;
  bool isSame = graph.terms[address].op == Op::Offset;
  walk(graph.terms, address, [&](TermId part, TermStack &) {
    Op op = graph.terms[part].op;
    isCarved |= op == Op::Parameter || op == Op::BlockSize;
    isSame &= !llvm::is_contained({Op::ThreadIndex, Op::Unknown, Op::Read, Op::LoopValue}, op);
    return isSame;
  });
  return isSame && isCarved;
}

bool Values::isUsed(EventId read) {
  if (!usedReads) {
    std::vector<TermId> operands;
    for (const Event &event : graph.events)
      llvm::append_values(operands, event.address, event.value, event.expected);
    usedReads.emplace();
    walk(graph.terms, operands, [&](TermId part, TermStack &) {
      if (accessOf(graph, part))
        usedReads->insert(graph.terms[part].value);
      return has(part, ByMemory);
    });
  }
  return usedReads->contains(read);
}

TermId Values::sharedVariable(TermId address) {
  Term term = graph.terms[address];
  if (term.op == Op::Variable)
    return graph.symbols[term.value].kind == Symbol::Kind::Shared ? address : 0;
  TermId whole = term.op == Op::Member || term.op == Op::Offset ? sharedVariable(term.a) : 0;
  return whole && term.op == Op::Member ? graph.terms.make(Op::Member, term.value, whole) : whole;
}

llvm::ArrayRef<EventId> Values::sharedWrites(TermId term) const {
  return accessOf(graph, term) ? writesSeenBy.lookup(graph.terms[term].value)
                               : llvm::ArrayRef<EventId>();
}

unsigned Values::computeTraits(TermId id) const {
  Term term = graph.terms[id];
  unsigned inherited = known[term.a] | known[term.b] | known[term.c];
  switch (term.op) {
  case Op::ThreadIndex:
    return ByThreadIndex | Divergent;
  case Op::BlockIndex:
    return ByBlock;
  case Op::Unknown:
    return Divergent | ByIteration;
  case Op::Parameter:
    return graph.symbols[term.value].kind == Symbol::Kind::KernelParameter ? 0U : Divergent;
  case Op::LoopValue:
  case Op::Iteration:
    return inherited | ByIteration;
  case Op::Update:
    // The term does not say which element was set, and each thread may have picked its own.
    return term.value == anyElement ? inherited | Divergent : inherited;
  case Op::Spread:
    return inherited & ~((term.value & BlockAgrees) ? ByThreadIndex | Divergent : ByThreadIndex);
  case Op::Read:
    break;
  default:
    return inherited;
  }
  const Event *access = accessOf(graph, id);
  if (!access)
    return 0;
  unsigned traits = ByMemory | (known[access->address] & ~(ByThreadIndex | ByStrongRead));
  if (access->isStrong())
    traits |= sharedWrites(id).empty() ? ByStrongRead | Divergent : ByStrongRead;
  for (EventId write : sharedWrites(id))
    traits |= (known[graph.events[write].value] | known[graph.events[write].guard]) & ByStrongRead;
  return access->loop >= 0 ? traits | ByIteration : traits;
}

unsigned Values::traits(TermId term) {
  while (known.size() <= term)
    known.push_back(computeTraits(known.size()));
  return known[term];
}

llvm::ArrayRef<EventId> Values::sources(TermId term) {
  if (!has(term, ByMemory))
    return {};
  auto [entry, isNew] = knownSources.try_emplace(term);
  llvm::SmallVector<EventId, 2> &reads = entry->second;
  if (!isNew)
    return reads;
  walk(graph.terms, term, [&](TermId part, TermStack &more) {
    if (accessOf(graph, part))
      reads.push_back(graph.terms[part].value);
    for (EventId write : sharedWrites(part))
      llvm::append_values(
          more, graph.events[write].value,
          graph.terms.constantOf(graph.events[write].value) ? graph.events[write].guard : 0);
    return has(part, ByMemory);
  });
  llvm::sort(reads);
  return reads;
}

} // namespace fencelint::analysis
