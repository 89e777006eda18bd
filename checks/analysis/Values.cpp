#include "checks/analysis/Values.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace fencelint::analysis {
namespace {

/// A variable with more writers is data, not a way to tell the block one result.
constexpr size_t mostWritesToFollow = 4;

} // namespace

Values::Values(EventGraph &graph) : graph(graph) {
  std::map<std::pair<unsigned, TermId>, llvm::SmallVector<EventId, 2>> writes;
  std::vector<std::pair<EventId, TermId>> reads;
  for (auto [id, event] : llvm::enumerate(graph.events)) {
    TermId variable = event.kind == Event::Kind::Access ? sharedVariable(event.address) : 0;
    if (variable && event.writes)
      writes[{event.entry, variable}].push_back(id);
    else if (variable)
      reads.emplace_back(id, variable);
  }
  for (auto [read, variable] : reads) {
    const Event &event = graph.events[read];
    const auto &found = writes[{event.entry, variable}];
    // A volatile flag that is polled is a signal in its own right.
    bool isPolled =
        event.mode != AccessMode::Plain && event.loop >= 0 &&
        llvm::none_of(found, [&](EventId write) { return graph.events[write].loop == event.loop; });
    if (!isPolled && event.mode != AccessMode::Atomic && found.size() <= mostWritesToFollow &&
        llvm::none_of(found, [&](EventId write) { return graph.events[write].reads; }))
      writesSeenBy[read] = found;
  }

  known.resize(graph.terms.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (TermId term = 1; term < known.size(); ++term) {
      unsigned traits = known[term] | computeTraits(term);
      changed |= std::exchange(known[term], traits) != traits;
    }
  }
}

TermId Values::sharedVariable(TermId address) {
  Term term = graph.terms[address];
  if (term.op == Op::Variable)
    return graph.symbols[term.value].kind == Symbol::Kind::Shared ? address : 0;
  TermId whole = term.op == Op::Member || term.op == Op::Offset ? sharedVariable(term.a) : 0;
  return whole && term.op == Op::Member ? graph.terms.make(Op::Member, term.value, whole) : whole;
}

const Event *Values::accessOf(TermId id) const {
  Term term = graph.terms[id];
  // Terms outlive the events of a loop that was run again.
  bool exists = term.op == Op::Read && static_cast<size_t>(term.value) < graph.events.size();
  return exists ? &graph.events[term.value] : nullptr;
}

llvm::ArrayRef<EventId> Values::sharedWrites(TermId term) const {
  auto found = accessOf(term) ? writesSeenBy.find(graph.terms[term].value) : writesSeenBy.end();
  return found == writesSeenBy.end() ? llvm::ArrayRef<EventId>() : found->second;
}

unsigned Values::computeTraits(TermId id) const {
  Term term = graph.terms[id];
  unsigned inherited = known[term.a] | known[term.b] | known[term.c];
  switch (term.op) {
  case Op::ThreadIndex:
  case Op::Lane:
    return ByThreadIndex | Divergent;
  case Op::BlockIndex:
    return ByBlockX << term.value;
  case Op::Unknown:
    return Divergent | ByIteration;
  case Op::Parameter:
    return graph.symbols[term.value].kind == Symbol::Kind::KernelParameter ? 0U : Divergent;
  case Op::LoopValue:
    return inherited | ByIteration;
  case Op::Spread:
    return inherited & ~(term.value == 1 ? ByThreadIndex | Divergent : ByThreadIndex);
  case Op::Read:
    if (const Event *access = accessOf(id))
      return ByMemory | (known[access->address] & ~ByThreadIndex) |
             (access->isStrong() && sharedWrites(id).empty() ? Divergent : 0U) |
             (access->loop >= 0 ? ByIteration : 0U);
    return 0;
  default:
    return inherited;
  }
}

unsigned Values::traits(TermId term) {
  while (known.size() <= term)
    known.push_back(computeTraits(known.size()));
  return known[term];
}

void Values::walk(TermId start,
                  llvm::function_ref<bool(TermId, llvm::SmallVectorImpl<TermId> &)> visit) const {
  llvm::SmallDenseSet<TermId, 16> seen;
  llvm::SmallVector<TermId> work{start};
  while (!work.empty()) {
    TermId id = work.pop_back_val();
    if (id && seen.insert(id).second && visit(id, work))
      llvm::append_values(work, graph.terms[id].a, graph.terms[id].b, graph.terms[id].c);
  }
}

llvm::ArrayRef<EventId> Values::sources(TermId term) {
  auto [entry, isNew] = knownSources.try_emplace(term);
  llvm::SmallVector<EventId, 2> &reads = entry->second;
  if (!isNew)
    return reads;
  walk(term, [&](TermId part, llvm::SmallVectorImpl<TermId> &work) {
    if (accessOf(part))
      reads.push_back(graph.terms[part].value);
    for (EventId write : sharedWrites(part))
      llvm::append_values(
          work, graph.events[write].value,
          graph.terms.constantOf(graph.events[write].value) ? graph.events[write].guard : 0);
    return has(part, ByMemory);
  });
  llvm::sort(reads);
  return reads;
}

bool Values::mentions(TermId term, TermId wanted) const {
  bool found = false;
  walk(term, [&](TermId part, llvm::SmallVectorImpl<TermId> &work) {
    if (const Event *access = accessOf(part))
      work.push_back(access->address);
    found |= part == wanted;
    return !found;
  });
  return found;
}

bool Values::variesIn(TermId term, int index, llvm::function_ref<bool(EventId)> isSteady) const {
  const Loop &loop = graph.loops[index];
  bool varies = false;
  walk(term, [&](TermId id, llvm::SmallVectorImpl<TermId> &work) {
    Term part = graph.terms[id];
    if (part.op == Op::Read && loop.events.contains(part.value)) {
      varies |= !isSteady(part.value);
      work.push_back(graph.events[part.value].address);
    }
    if (part.op != Op::LoopValue && part.op != Op::Unknown)
      return !varies;
    varies |= loop.firstTerm <= id && id < loop.lastTerm;
    return false;
  });
  return varies;
}

bool Values::variesIn(TermId term, int loop) const {
  return variesIn(term, loop, [&](EventId read) { return !graph.events[read].isStrong(); });
}

} // namespace fencelint::analysis
