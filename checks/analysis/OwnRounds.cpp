#include "checks/analysis/OwnRounds.h"

namespace fencelint::analysis {

bool hidesOwnRounds(const EventGraph &graph, Values &values, TermId term) {
  auto isOwn = [&](TermId exit) {
    TermId test = graph.terms[exit].b;
    return values.has(test, Divergent) && !values.has(test, ByStrongRead);
  };
  bool isFound = false;
  if (!values.has(term, Divergent))
    walk(graph.terms, term, [&](TermId id, TermStack &) {
      if (Term part = graph.terms[id]; part.op == Op::LoopValue)
        isFound |= llvm::any_of(graph.loops[part.value].exits, isOwn);
      return values.has(id, ByIteration);
    });
  return isFound;
}

} // namespace fencelint::analysis
