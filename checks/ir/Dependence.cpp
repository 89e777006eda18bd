#include "checks/ir/Dependence.h"

#include "llvm/ADT/DenseSet.h"

namespace fencelint::inline ir {

void walk(const Terms &terms, llvm::ArrayRef<TermId> roots,
          llvm::function_ref<bool(TermId, TermStack &)> visit) {
  llvm::SmallDenseSet<TermId, 32> seen;
  for (llvm::SmallVector<TermId> work(roots); !work.empty();) {
    TermId id = work.pop_back_val();
    if (id && seen.insert(id).second && visit(id, work))
      llvm::append_values(work, terms[id].a, terms[id].b, terms[id].c);
  }
}

const Event *accessOf(const EventGraph &graph, TermId id) {
  Term term = graph.terms[id];
  // Terms outlive the events of a loop that was run again.
  bool exists = term.op == Op::Read && static_cast<size_t>(term.value) < graph.events.size();
  return exists ? &graph.events[term.value] : nullptr;
}

bool mentions(const EventGraph &graph, TermId term, TermId wanted) {
  bool found = false;
  walk(graph.terms, term, [&](TermId part, TermStack &more) {
    if (const Event *access = accessOf(graph, part))
      more.push_back(access->address);
    found |= part == wanted;
    return !found;
  });
  return found;
}

bool variesIn(const EventGraph &graph, TermId term, int index,
              llvm::function_ref<bool(EventId)> isSteady) {
  const Loop &loop = graph.loops[index];
  bool varies = false;
  walk(graph.terms, term, [&](TermId id, TermStack &more) {
    Term part = graph.terms[id];
    if (part.op == Op::Read && loop.events.contains(part.value)) {
      varies |= !isSteady(part.value);
      more.push_back(graph.events[part.value].address);
    }
    if (part.op != Op::LoopValue && part.op != Op::Unknown)
      return !varies;
    varies |= loop.firstTerm <= id && id < loop.lastTerm;
    return false;
  });
  return varies;
}

bool variesIn(const EventGraph &graph, TermId term, int loop) {
  return variesIn(graph, term, loop, [&](EventId read) { return !graph.events[read].isStrong(); });
}

} // namespace fencelint::inline ir
