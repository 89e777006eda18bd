#include "checks/rules/ordering/Locks.h"

namespace fencelint::ordering {

bool mayOutlastLock(Search &search, const Passage &passage) {
  analysis::AnalysisContext &context = search.context;
  EventId take = passage.reader.signal;
  EventId use = passage.reader.payload;
  EventId rival = passage.writer.payload;
  // The last to arrive has nobody behind it.
  if (take != passage.hearer.signal || (context[take].writes && counts(context[take].rmw)) ||
      (context[use].isStrong() && context[rival].isStrong()) ||
      !context.sharing.mayAlias(rival, use))
    return false;

  // What a holder finds under the lock may make the data its own, as a node that it pops or a count
  // that it completes.
  auto isFoundUnder = [&](EventId unlock) {
    auto isInside = [&](EventId load) {
      return take < load && load < unlock && !context.sharing.mayBeWordOf(load, take) &&
             !context.sharing.aliasesBeside(load, analysis::Among::Writes).empty();
    };
    return llvm::any_of(context.values.sources(context[use].address), isInside) ||
           llvm::any_of(context.conditions.facts(context[use].guard), [&](auto fact) {
             return fact.second && context.graph.terms[fact.first].op == Op::Equal &&
                    llvm::any_of(context.values.sources(fact.first), isInside);
           });
  };
  auto mayOrder = [&](EventId id) {
    if (const handoff::Signal *signal = search.signals.find(id))
      return id == take || signal->waits() || search.signals.gate(*signal, use);
    return context[id].waits() &&
           (context[id].scope > ThreadScope::Block ||
            !context.conflicts.mayMeet(rival, use,
                                       context[id].scope == ThreadScope::Block
                                           ? analysis::Relation::OtherBlock
                                           : analysis::Relation::OtherWarp));
  };
  // A word that is claimed only once lets in no second writer.
  auto admitsRival = [&](EventId unlock) {
    return llvm::any_of(context.sharing.aliasesIn(context[rival].entry, unlock), [&](EventId read) {
      const handoff::Signal *signal = search.signals.find(read);
      handoff::Gate gate =
          signal && read < rival ? search.signals.gate(*signal, rival) : handoff::Gate();
      return gate && search.signals.opens(unlock, *signal, gate, handoff::Doubt::Opens);
    });
  };
  return llvm::any_of(passage.writes, [&](EventId unlock) {
    return take < unlock && (use < take || unlock < use) && !search.signals.find(unlock) &&
           context[unlock].address == context[take].address &&
           context[unlock].entry == context[take].entry && context.flow.leads(take, unlock) &&
           !isFoundUnder(unlock) && context.flow.leads(unlock, use, mayOrder) &&
           admitsRival(unlock);
  });
}

} // namespace fencelint::ordering
