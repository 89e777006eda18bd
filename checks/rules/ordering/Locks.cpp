#include "checks/rules/ordering/Locks.h"

#include "checks/rules/ordering/OwnValues.h"

namespace fencelint::ordering {
namespace {

using analysis::AnalysisContext;

/// How many threads come to a word, if the launches say.
std::optional<int64_t> visitorsOf(AnalysisContext &context, EventId access) {
  const Event &event = context[access];
  int64_t threads = context.threads.runnersOf(event).threads.count();
  if (context.locations.of(event).isShared() ||
      context.values.has(event.address, analysis::ByBlock))
    return threads;
  analysis::Extent grid =
      context.shapes.of(event.entry).extentOf({.op = Op::GridSize, .value = allDimensions});
  return grid.isLaunched ? std::optional(threads * grid.most) : std::nullopt;
}

/// Whether a condition holds only for the last to find a count. One from run time is taken to be
/// right, and so is the end of one that goes down.
bool completes(AnalysisContext &context, TermId condition, EventId count, bool goesDown) {
  Terms &terms = context.graph.terms;
  return llvm::any_of(context.conditions.facts(condition), [&](auto fact) {
    Term test = terms[fact.first];
    if (test.op != (fact.second ? Op::Equal : Op::Less) ||
        !context.values.flowsFrom(fact.first, count))
      return false;
    bool isLeft = context.values.flowsFrom(test.a, count);
    if (test.op == Op::Less && isLeft == goesDown)
      return false;
    Polynomial target = context.forms.polynomialOf(isLeft ? test.b : test.a);
    target.add(context.forms.polynomialOf(isLeft ? test.a : test.b), -1);
    std::erase_if(target, [&](const auto &summand) {
      return summand.first.size() == 1 && context.values.flowsFrom(summand.first[0], count);
    });
    if (!target.isConstant())
      return !context.values.has(target.toTerm(terms), analysis::ByThreadIndex);
    std::optional<int64_t> visitors = visitorsOf(context, count);
    return goesDown || (visitors && target.constant() >= *visitors - 1);
  });
}

/// The store by which a holder moves on what it has loaded, so that the next holder finds another
/// value.
std::optional<EventId> advanceOf(AnalysisContext &context, EventId load, EventRange held) {
  Terms &terms = context.graph.terms;
  if (!held.contains(load))
    return std::nullopt;
  for (EventId store : context.sharing.aliasesBeside(load, analysis::Among::Writes)) {
    if (store < load || !held.contains(store) || context[store].address != context[load].address)
      continue;
    const Polynomial &value = context.forms.polynomialOf(context[store].value);
    if (mentions(context.graph, context[store].value, terms.make(Op::Read, load)) &&
        llvm::none_of(value.atoms(),
                      [&](TermId atom) { return isComputed(terms[terms.unconverted(atom)].op); }))
      return store;
  }
  return std::nullopt;
}

/// What a holder takes under a lock may make the data its own, as a node that it pops or a count
/// that it completes. The places around that node are others'.
bool isOwnedBy(AnalysisContext &context, EventId use, EventRange held) {
  Terms &terms = context.graph.terms;
  auto isMovedOn = [&](EventId load) { return advanceOf(context, load, held).has_value(); };
  auto isTaken = [&](TermId term) {
    return llvm::any_of(context.values.sources(term), [&](EventId load) {
      return isMovedOn(load) ||
             (held.contains(load) &&
              llvm::any_of(context.values.sources(context[load].address), isMovedOn));
    });
  };
  const analysis::Location &location = context.locations.of(context[use]);
  auto picksPlace = [&](const auto &summand) {
    const Monomial &index = summand.first;
    int64_t within = location.offset.constant();
    return index.size() == 1 && accessOf(context.graph, terms.unconverted(index[0])) &&
           isTaken(index[0]) && 0 <= within && within < summand.second;
  };
  auto isCompleted = [&](EventId load) {
    std::optional<EventId> store = advanceOf(context, load, held);
    return store && completes(context, context[use].guard, load,
                              context.forms.polynomialOf(context[*store].value).constant() < 0);
  };
  return llvm::any_of(location.places, [&](const auto &place) { return isTaken(place.root); }) ||
         llvm::any_of(location.offset, picksPlace) ||
         llvm::any_of(context.values.sources(context[use].guard), isCompleted);
}

/// Whether a read may tell that a rival is done. One of a word that the rival's threads never write
/// does not, nor does a ticket before the last, or another lock that is given back.
bool mayTellOf(Search &search, const handoff::Signal &signal, EventId rival, EventId use) {
  AnalysisContext &context = search.context;
  const Event &read = context[signal.read];
  auto follows = [&](EventId write) {
    return context[write].writes && context.flow.leads(rival, write) &&
           !(context.threads.hasMoreThreads(context[rival], context[write]) &&
             context.flow.leadsUnjoined(rival, write));
  };
  if (llvm::none_of(context.sharing.aliasesIn(context[rival].entry, signal.read), follows))
    return false;
  if (signal.waits())
    return llvm::none_of(
        context.sharing.aliasesBeside(signal.read, analysis::Among::Writes), [&](EventId write) {
          return signal.read < write && write < use && context[write].address == read.address;
        });
  TermId gate = search.signals.gate(signal, use).condition;
  if (gate && counts(read.rmw))
    return completes(context, gate, signal.read, countsDown(read, context.graph.terms));
  auto isBound = [&](auto leaf) {
    Term test = context.graph.terms[leaf.first];
    return test.op == Op::Less && leaf.second && context.values.flowsFrom(test.a, signal.read);
  };
  return gate && llvm::none_of(context.conditions.leaves(gate), isBound);
}

} // namespace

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
      return id == take || (signal->waits() && context[id].address == context[take].address) ||
             mayTellOf(search, *signal, rival, use);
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
    return take < unlock && (use < take || unlock < use) && givesBack(unlock) &&
           context[unlock].address == context[take].address &&
           context[unlock].entry == context[take].entry && context.flow.leads(take, unlock) &&
           !isOwnedBy(context, use, {take + 1, unlock}) &&
           context.flow.leads(unlock, use, mayOrder) && admitsRival(unlock);
  });
}

} // namespace fencelint::ordering
