#include "checks/rules/ordering/HiddenWaits.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {

bool mayWaitThroughMemory(analysis::AnalysisContext &context, EventId read) {
  if (!context[read].isStrong() || !context[read].reads)
    return false;
  analysis::Values &values = context.values;
  return llvm::any_of(context.flow.loopsAround(read), [&](int index) {
    const Loop &loop = context.graph.loops[index];
    auto tells = [&](EventId id) {
      const Event &store = context[id];
      return store.writes && store.address != context[read].address &&
             (values.flowsFrom(store.value, read) || values.flowsFrom(store.guard, read));
    };
    auto isEcho = [&](EventId load) {
      return loop.events.contains(load) && !context[load].isStrong() &&
             context.budget.spend(loop.events.last - loop.events.first) &&
             llvm::any_of(llvm::seq(loop.events.first, loop.events.last), [&](EventId store) {
               return tells(store) && context.sharing.mayAlias(store, load);
             });
    };
    return llvm::any_of(loop.exits, [&](TermId exit) {
      return !values.flowsFrom(exit, read) && llvm::any_of(values.sources(exit), isEcho);
    });
  });
}

} // namespace fencelint::ordering
