#include "checks/rules/ordering/Locks.h"

#include "checks/rules/ordering/OwnValues.h"

namespace fencelint::ordering {

bool mayOutlastLock(Search &search, const Passage &passage) {
  analysis::AnalysisContext &context = search.context;
  EventId take = passage.reader.signal;
  EventId use = passage.reader.payload;
  EventId rival = passage.writer.payload;
  if (take != passage.hearer.signal || (context[use].isStrong() && context[rival].isStrong()) ||
      !context.sharing.mayAlias(rival, use))
    return false;

  // The last to arrive has nobody behind it, unless it gives its place back as to a semaphore.
  auto givesBack = [&](EventId write) {
    const handoff::Signal *signal = search.signals.find(write);
    if (signal && (signal->waits() || search.signals.isUpdate(write) ||
                   (write < rival && search.signals.gate(*signal, rival))))
      return false;
    return !counts(context[take].rmw) ||
           (counts(context[write].rmw) && countsDown(context[write], context.graph.terms) !=
                                              countsDown(context[take], context.graph.terms));
  };
  auto mayOrder = [&](EventId id) {
    if (const handoff::Signal *signal = search.signals.find(id))
      return id == take || (signal->waits() && context[id].address == context[take].address);
    return context[id].waits() &&
           (context[id].scope > ThreadScope::Block ||
            context.conflicts.neverMeet(rival, use,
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
    return take < unlock && (use < take || unlock < use) && givesBack(unlock) &&
           context[unlock].address == context[take].address &&
           context[unlock].entry == context[take].entry && context.flow.leads(take, unlock) &&
           context.flow.leads(unlock, use, mayOrder) && admitsRival(unlock);
  });
}

} // namespace fencelint::ordering
