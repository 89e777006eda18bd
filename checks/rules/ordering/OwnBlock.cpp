#include "checks/rules/ordering/OwnBlock.h"

namespace fencelint::ordering {
namespace {

using analysis::AnalysisContext;
using analysis::Relation;

bool readsOwnWord(AnalysisContext &context, EventId write, EventId read) {
  // The news may come back by way of another word.
  if (!context.sharing.mayAlias(write, read))
    return true;
  auto isPickedByBlockAlone = [&](EventId word) {
    return (context.values.traits(context[word].address) & ~analysis::ByBlock) == 0;
  };
  if (isPickedByBlockAlone(write) && isPickedByBlockAlone(read))
    return context.locations.of(context[write]).offset ==
           context.locations.of(context[read]).offset;
  return context.conflicts.between(write, read, Relation::SameBlock).answer !=
         analysis::Conflict::Answer::No;
}

/// Whether a whole block may go round a signal, and yet meet in the data.
bool mayGoRound(AnalysisContext &context, EventId signal, EventId data, EventId other) {
  Terms &terms = context.graph.terms;
  TermId runs = terms.constant(1);
  for (auto fact : context.threads.openConditionsOf(context[signal]))
    if (context.values.has(fact.first, analysis::ByBlock) &&
        !context.values.has(fact.first,
                            analysis::Divergent | analysis::ByIteration | analysis::ByStrongRead) &&
        !analysis::holds(fact, context.threads.openConditionsOf(context[data])) &&
        !analysis::holds(fact, context.threads.openConditionsOf(context[other])))
      runs =
          terms.apply(Op::And, runs, fact.second ? fact.first : terms.apply(Op::Not, fact.first));
  return !terms.constantOf(runs) &&
         context.conflicts
             .under(terms.guarded(context[data].guard, terms.apply(Op::Not, runs)), data, other,
                    Relation::SameBlock)
             .isPossible();
}

} // namespace

bool servesOwnBlock(AnalysisContext &context, const Way &way) {
  return !context.threads.areInOtherBlocks(context[way.write], context[way.read]) &&
         readsOwnWord(context, way.write, way.read) &&
         !mayGoRound(context, way.write, way.before, way.after) &&
         !mayGoRound(context, way.read, way.after, way.before);
}

} // namespace fencelint::ordering
