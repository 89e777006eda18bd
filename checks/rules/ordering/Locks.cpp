#include "checks/rules/ordering/Locks.h"

namespace fencelint::ordering {
namespace {

using analysis::AnalysisContext;

/// What a holder finds under a lock may make the data its own, as a node that it pops or a count
/// that it completes. The places around that node are others', and the first holder completes
/// nothing.
bool isOwnedBy(AnalysisContext &context, EventId use, llvm::function_ref<bool(EventId)> isInside) {
  Terms &terms = context.graph.terms;
  auto isFound = [&](TermId term) { return llvm::any_of(context.values.sources(term), isInside); };
  auto isAsFound = [&](const Monomial &monomial) {
    return monomial.size() == 1 && accessOf(context.graph, terms.unconverted(monomial[0])) &&
           isFound(monomial[0]);
  };
  const analysis::Location &location = context.locations.of(context[use]);
  auto picksPlace = [&](const auto &summand) {
    int64_t within = location.offset.constant();
    return isAsFound(summand.first) && 0 <= within && within < summand.second;
  };
  auto completes = [&](auto fact) {
    Term test = terms[fact.first];
    if (!fact.second || test.op != Op::Equal || !isFound(fact.first))
      return false;
    Polynomial difference = context.forms.polynomialOf(test.a);
    difference.add(context.forms.polynomialOf(test.b), -1);
    return difference.constant() != 0 || difference.atoms().size() > 1;
  };
  return llvm::any_of(location.places, [&](const auto &place) { return isFound(place.root); }) ||
         llvm::any_of(location.offset, picksPlace) ||
         llvm::any_of(context.conditions.facts(context[use].guard), completes);
}

/// Whether a read that waits for nothing may yet tell that a rival is done. A claim that is only
/// tested against a bound does not, nor does a word that the rival's threads never write.
bool mayTellOf(Search &search, const handoff::Signal &signal, EventId rival, EventId use) {
  AnalysisContext &context = search.context;
  handoff::Gate gate = search.signals.gate(signal, use);
  auto isBound = [&](auto leaf) {
    Term test = context.graph.terms[leaf.first];
    return test.op == Op::Less && leaf.second && context.values.flowsFrom(test.a, signal.read);
  };
  auto follows = [&](EventId write) {
    return context[write].writes && context.flow.leads(rival, write) &&
           !(context.threads.hasMoreThreads(context[rival], context[write]) &&
             context.flow.leadsUnjoined(rival, write));
  };
  return gate.condition && llvm::none_of(context.conditions.leaves(gate.condition), isBound) &&
         llvm::any_of(context.sharing.aliasesIn(context[rival].entry, signal.read), follows);
}

} // namespace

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

  auto isFoundUnder = [&](EventId unlock) {
    return isOwnedBy(context, use, [&](EventId load) {
      return take < load && load < unlock && !context.sharing.mayBeWordOf(load, take) &&
             !context.sharing.aliasesBeside(load, analysis::Among::Writes).empty();
    });
  };
  auto mayOrder = [&](EventId id) {
    if (const handoff::Signal *signal = search.signals.find(id))
      return id == take || signal->waits() || mayTellOf(search, *signal, rival, use);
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
