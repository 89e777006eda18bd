#include "checks/rules/ordering/StaleRounds.h"

namespace fencelint::ordering {
namespace {

using analysis::AnalysisContext;
using analysis::Relation;
using handoff::Signal;

/// What a wait compares its word with.
std::set<std::tuple<Op, bool, TermId>> testsOf(AnalysisContext &context, const Signal &wait) {
  std::set<std::tuple<Op, bool, TermId>> tests;
  for (TermId exit : wait.exits)
    for (auto [leaf, truth] : context.conditions.leaves(exit)) {
      Term test = context.graph.terms[leaf];
      if (context.values.flowsFrom(leaf, wait.read))
        tests.emplace(test.op, truth,
                      context.values.flowsFrom(test.a, wait.read) ? test.b : test.a);
    }
  return tests;
}

/// Whether the next round has another word, or another value to wait for.
bool movesOn(AnalysisContext &context, const Signal &wait, EventId write) {
  llvm::SmallVector<int, 4> loops = context.flow.loopsAround(write);
  const int *round = llvm::find_if(
      loops, [&](int loop) { return context.graph.loops[loop].events.contains(wait.read); });
  auto isSteady = [&](EventId read) {
    return !context[read].isStrong() || context.graph.loops[wait.waitLoop].events.contains(read);
  };
  auto varies = [&](TermId term) { return variesIn(context.graph, term, *round, isSteady); };
  return round == loops.end() || varies(context[wait.read].address) ||
         llvm::any_of(wait.exits, [&](TermId exit) {
           return llvm::any_of(context.conditions.leaves(exit), [&](auto leaf) {
             return context.values.flowsFrom(leaf.first, wait.read) && varies(leaf.first);
           });
         });
}

bool mayOvertake(AnalysisContext &context, EventId write, EventId read) {
  auto isOpen = [&](Relation relation, ThreadScope scope) {
    return context.flow.leads(write, read, [&](EventId id) {
      return context[id].waits() && context[id].scope >= scope;
    }) && !context.conflicts.neverMeet(write, read, relation);
  };
  return isOpen(Relation::OtherWarp, ThreadScope::Block) ||
         isOpen(Relation::SameWarp, ThreadScope::Warp);
}

} // namespace

bool mayPassOnStaleValue(Search &search, EventId wait) {
  AnalysisContext &context = search.context;
  auto pollOf = [&](EventId id) {
    const Signal *signal = search.signals.find(id);
    return signal && signal->waits() && !context[id].writes ? signal : nullptr;
  };
  const Signal *first = pollOf(wait);
  if (!first)
    return false;
  // A thread that goes on to claim the word shuts it for itself.
  auto claims = [&](EventId id) {
    return context[id].writes && search.signals.find(id) &&
           context[id].address == context[wait].address;
  };
  llvm::ArrayRef<EventId> uses = context.sharing.aliasesBeside(wait);
  return llvm::any_of(uses, [&](EventId write) {
    if (!context.budget.spend() || write < wait || !context[write].writes || claims(write) ||
        !context.sharing.mayBeWordOf(write, wait) || !context.flow.leads(wait, write, claims))
      return false;
    return llvm::any_of(uses, [&](EventId read) {
      const Signal *next = pollOf(read);
      return next && context.budget.spend() && context[read].address == context[wait].address &&
             testsOf(context, *next) == testsOf(context, *first) &&
             (write < read || !movesOn(context, *next, write)) && mayOvertake(context, write, read);
    });
  });
}

} // namespace fencelint::ordering
