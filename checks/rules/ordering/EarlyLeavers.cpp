#include "checks/rules/ordering/EarlyLeavers.h"

#include "checks/analysis/OwnRounds.h"
#include "checks/rules/ordering/OwnValues.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {
namespace {

using analysis::AnalysisContext;
using analysis::Direction;

/// Some events, and all that lead to one of them without leaving a range.
llvm::DenseSet<EventId> waysTo(AnalysisContext &context, llvm::ArrayRef<EventId> ends,
                               EventRange range) {
  llvm::DenseSet<EventId> ways(ends.begin(), ends.end());
  for (EventId end : ends)
    context.flow.search({end}, Direction::Backward, [&](const analysis::Step &step) {
      return range.contains(step.event) && ways.insert(step.event).second;
    });
  return ways;
}

/// Whether some of those who meet at a barrier may take a branch that others do not.
bool splits(AnalysisContext &context, const Event &branch, const Event &barrier) {
  Terms &terms = context.graph.terms;
  auto agreesInWarp = [&](TermId operand) {
    return isSameInWarp(context, context.forms.polynomialOf(operand), branch.entry);
  };
  auto differs = [&](TermId condition) {
    if (!context.values.has(condition, analysis::Divergent))
      return analysis::hidesOwnRounds(context.graph, context.values, condition);
    Term test = terms[terms[condition].op == Op::Not ? terms[condition].a : condition];
    return barrier.scope != ThreadScope::Warp || test.op != Op::Less || !agreesInWarp(test.a) ||
           !agreesInWarp(test.b);
  };
  TermId common = terms.commonGuard(branch.guard, barrier.guard);
  for (TermId guard = branch.guard; guard != common; guard = terms[guard].a)
    if (differs(terms[guard].b))
      return true;
  return false;
}

} // namespace

std::optional<EventId> findMissedBarrier(AnalysisContext &context, unsigned entry) {
  EventRange events = context.graph.entries[entry].events;
  std::vector<EventId> barriers;
  std::vector<EventId> ends;
  std::vector<EventId> branches;
  for (EventId id : llvm::seq(events.first, events.last)) {
    const Event &event = context[id];
    if (event.arrives() || event.waits())
      barriers.push_back(id);
    if (context.flow.next(id, Direction::Forward).empty() && !event.leadsToTrap)
      ends.push_back(id);
    if (event.kind == Event::Kind::Assume && !context.flow.loopsAround(id).empty())
      branches.push_back(id);
  }
  llvm::DenseSet<EventId> finishes = waysTo(context, ends, events);
  for (EventId barrier : barriers) {
    std::vector<EventId> suspects;
    llvm::copy_if(branches, std::back_inserter(suspects), [&](EventId id) {
      return context.budget.spend() && finishes.contains(id) && context.flow.mayLead(id, barrier) &&
             splits(context, context[id], context[barrier]);
    });
    auto isMissedIn = [&](EventRange range) {
      llvm::DenseSet<EventId> comes = waysTo(context, barrier, range);
      return llvm::any_of(suspects, [&](EventId id) {
        return !comes.contains(id) && llvm::any_of(context[id].predecessors, [&](EventId from) {
          return comes.contains(from);
        });
      });
    };
    auto isMissedInLoop = [&](int loop) { return isMissedIn(context.graph.loops[loop].events); };
    if (!suspects.empty() &&
        (isMissedIn(events) || llvm::any_of(context.flow.loopsAround(barrier), isMissedInLoop)))
      return barrier;
  }
  return std::nullopt;
}

} // namespace fencelint::ordering
