#include "checks/rules/ordering/OwnBlock.h"

#include "checks/rules/ordering/Claims.h"

namespace fencelint::ordering {
namespace {

using analysis::AnalysisContext;
using analysis::Relation;

bool readsOwnWord(AnalysisContext &context, const Way &way) {
  auto isPickedByBlockAlone = [&](EventId word) {
    return (context.values.traits(context[word].address) & ~analysis::ByBlock) == 0;
  };
  Polynomial read = context.locations.of(context[way.read]).offset;
  Polynomial distance = context.locations.of(context[way.write]).offset;
  distance.add(read, -1);
  if (isPickedByBlockAlone(way.write) && isPickedByBlockAlone(way.read))
    return distance.isConstant() && distance.constant() == 0;
  // A word that a table or the block's index picks may be another block's.
  auto isSameForAllBlocks = [&](const Polynomial &offset) {
    return llvm::none_of(offset.atoms(), [&](TermId atom) {
      return context.values.has(atom, analysis::ByBlock | analysis::ByMemory);
    });
  };
  return !context.conflicts.neverMeet(way.write, way.read, Relation::SameBlock) &&
         (isSameForAllBlocks(read) || isSameForAllBlocks(distance) ||
          !context.conflicts.mayMeetUnderOtherWords(way.before, way.after, way.write, way.read));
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

/// Whether a later round of a loop may touch the same place.
bool mayComeBack(AnalysisContext &context, EventId access) {
  const Polynomial &offset = context.locations.of(context[access]).offset;
  auto movesOn = [&](int loop) {
    return offset.contains({context.graph.terms.make(Op::Iteration, loop)});
  };
  return context.flow.leads(access, access) &&
         !llvm::all_of(context.flow.loopsAround(access), movesOn) &&
         !areOwnPlaces(context, access, access);
}

} // namespace

bool isTakenOnce(Search &search, const Way &way) {
  AnalysisContext &context = search.context;
  // A round in which a swap fails has published nothing.
  llvm::SmallVector<int, 4> loops = context.flow.loopsAround(way.before);
  bool isRetried = search.signals.isUpdate(way.write) && loops.size() == 1 &&
                   llvm::all_of(context.graph.loops[loops[0]].exits, [&](TermId exit) {
                     return context.values.flowsFrom(exit, way.write);
                   });
  auto opensEarly = [&](EventId write) {
    const handoff::Signal &read = *search.signals.find(way.read);
    if (write == way.write)
      return !isRetried && mayComeBack(context, write);
    return context.flow.leads(write, way.before) && context.sharing.mayBeWordOf(write, way.read) &&
           search.signals.opens(write, read, search.signals.gate(read, way.after));
  };
  // Another write of an index leads the reader to other data.
  return (context.values.flowsFrom(context[way.after].address, way.read) ||
          llvm::none_of(context.sharing.aliasesBeside(way.read, analysis::Among::Writes),
                        opensEarly)) &&
         (isRetried || !mayComeBack(context, way.before)) &&
         (!context[way.after].writes || !mayComeBack(context, way.after));
}

bool servesOwnBlock(AnalysisContext &context, const Way &way) {
  // A way into the next round says nothing of two accesses in this one.
  return way.before < way.write && way.read < way.after &&
         !context.threads.areInOtherBlocks(context[way.write], context[way.read]) &&
         readsOwnWord(context, way) && !mayGoRound(context, way.write, way.before, way.after) &&
         !mayGoRound(context, way.read, way.after, way.before);
}

} // namespace fencelint::ordering
