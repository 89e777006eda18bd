#include "checks/rules/ordering/OtherBlocks.h"

#include "checks/rules/ordering/OwnValues.h"

namespace fencelint::ordering {
namespace {

using handoff::Side;

/// What tells one block from another: its index, or a ticket.
constexpr unsigned ofBlock = analysis::ByBlock | analysis::ByStrongRead;

/// Whether something of a block's own picks the data, and has no part in picking the word.
bool variesWithinWord(analysis::AnalysisContext &context, EventId data, EventId word) {
  auto partsOf = [&](EventId access) {
    const analysis::Location &location = context.locations.of(context[access]);
    llvm::SmallVector<TermId> parts = location.offset.atoms();
    for (const analysis::Place &place : location.places)
      parts.push_back(place.root);
    return parts;
  };
  llvm::SmallVector<TermId> ofWord = partsOf(word);
  return llvm::any_of(partsOf(data), [&](TermId part) {
    return context.values.has(part, ofBlock) && !llvm::is_contained(ofWord, part);
  });
}

/// Whether a read counts arrivals, and lets through a later one than the first.
bool picksLastToArrive(Search &search, EventId read) {
  const handoff::Signal *ticket = search.signals.find(read);
  return ticket && counts(search.context[read].rmw) && search.context[read].writes &&
         !search.signals.isOpenAtZero(*ticket);
}

/// Whether one step of a counter from zero lets a reader through.
bool opensAtFirstArrival(analysis::AnalysisContext &context, const Event &write,
                         const End &reader) {
  auto opensAt = [&](int64_t count) {
    return context.conditions.valueIf(reader.gate, reader.signal, count).value_or(0) != 0;
  };
  std::optional<int64_t> step = stepOf(write, context.graph.terms);
  return step && reader.gate && !counts(context[reader.signal].rmw) && opensAt(*step) &&
         !opensAt(0);
}

/// Whether a write may let a reader through before the other blocks' writes have come.
bool opensEarly(Search &search, EventId id, const End &reader) {
  analysis::AnalysisContext &context = search.context;
  const Event &write = context[id];
  if (write.rmw == RmwKind::CompareAndSwap)
    return !search.signals.isUpdate(id);
  if (isBitwise(write.rmw))
    return !context.values.has(write.value, ofBlock);
  if (!counts(write.rmw))
    return true;
  if (context[reader.signal].writes && counts(context[reader.signal].rmw))
    return false;
  // Readers that each wait for a count of their own take it to say whose data is ready.
  bool hasOwnCount = llvm::any_of(context.conditions.leaves(reader.gate), [&](auto leaf) {
    Term test = context.graph.terms[leaf.first];
    TermId count = context.values.flowsFrom(test.a, reader.signal) ? test.b : test.a;
    return context.values.flowsFrom(leaf.first, reader.signal) &&
           (context.values.has(count, analysis::ByMemory)
                ? llvm::any_of(context.values.sources(count),
                               [&](EventId source) {
                                 return counts(context[source].rmw) &&
                                        !context.sharing.mayAlias(source, reader.signal);
                               })
                : context.values.has(count, analysis::ByThreadIndex | analysis::ByBlock) &&
                      context.locations.of(write).isFixed());
  });
  return hasOwnCount || opensAtFirstArrival(context, write, reader);
}

/// Whether a lock or a turn lets only one of two blocks come to its data at a time, or a
/// ticket lets only the last go on to the signal.
bool isTakenInTurns(Search &search, const End &writer) {
  analysis::AnalysisContext &context = search.context;
  EventId write = writer.signal;
  EventId first = context.graph.entries[context[write].entry].events.first;
  return llvm::any_of(search.signals.in({first, write}), [&](const handoff::Signal &signal) {
    const Event &read = context[signal.read];
    handoff::Gate gate =
        context.budget.spend() ? search.signals.gate(signal, write) : handoff::Gate();
    if (!gate)
      return false;
    if (!search.signals.gate(signal, writer.payload) ||
        !context.flow.leads(signal.read, writer.payload))
      return picksLastToArrive(search, signal.read);
    // A wait tells blocks apart if each has its own value to wait for.
    auto isOwn = [&](TermId term) {
      return context.values.has(term, ofBlock) && !context.values.flowsFrom(term, signal.read);
    };
    return read.writes || llvm::any_of(context.conditions.leaves(gate.condition), [&](auto leaf) {
             Term test = context.graph.terms[leaf.first];
             return context.values.flowsFrom(leaf.first, signal.read) &&
                    (isOwn(test.a) || isOwn(test.b));
           });
  });
}

/// Whether the data may be that of a block which takes no part in any signal on that side.
bool maySkipSignal(Search &search, const End &writer, const End &reader) {
  analysis::AnalysisContext &context = search.context;
  Terms &terms = context.graph.terms;
  // The tests of a block's index that lead to a signal, beyond those that lead to the data.
  auto picks = [&](EventId signal, EventId payload) {
    TermId all = terms.constant(1);
    for (auto fact : context.threads.openConditionsOf(context[signal]))
      if (context.values.traits(fact.first) == analysis::ByBlock &&
          !analysis::holds(fact, context.threads.openConditionsOf(context[payload])))
        all =
            terms.apply(Op::And, all, fact.second ? fact.first : terms.apply(Op::Not, fact.first));
    return all;
  };
  auto leavesOut = [&](const End &end, Side side, const End &other) {
    TermId takesPart = picks(end.signal, end.payload);
    if (terms.constantOf(takesPart))
      return false;
    EventRange events = context.graph.entries[context[end.signal].entry].events;
    for (EventId id = events.first; id < events.last && context.budget.spend(); ++id)
      if (side == Side::Release ? context[id].isStrong() && search.handOffs.mayHaveReaders(id) &&
                                      context.flow.leads(end.payload, id)
                                : search.signals.find(id) && context.flow.leads(id, end.payload))
        takesPart = terms.apply(Op::Or, takesPart, picks(id, end.payload));
    if (terms.constantOf(takesPart))
      return false;
    TermId skips = terms.guarded(context[end.payload].guard, terms.apply(Op::Not, takesPart));
    auto meets = [&](analysis::Relation relation) {
      return context.conflicts.mayMeet(end.payload, other.payload, relation) &&
             context.conflicts.under(skips, end.payload, other.payload, relation).isPossible();
    };
    // A block that skips the signal for its own data needs a barrier instead.
    return meets(analysis::Relation::OtherBlock) ||
           (context.flow.leadsUnjoined(writer.payload, reader.payload) &&
            meets(analysis::Relation::SameBlock));
  };
  // Where a read comes before a write, the hand-off most likely runs the other way.
  return context[writer.payload].writes && context[reader.payload].reads &&
         (leavesOut(writer, Side::Release, reader) || leavesOut(reader, Side::Acquire, writer));
}

/// Whether the writer's own block may come to the data by another arm, with no wait and no barrier.
bool mayGoRoundWait(Search &search, const End &writer, const End &reader) {
  analysis::AnalysisContext &context = search.context;
  auto mayOrder = [&](EventId id) {
    return context[id].isBlockBarrier() || id == reader.signal ||
           (context[id].waits() && context.flow.leads(reader.signal, id));
  };
  // The edges show a way past the right side of an `&&` that the conditions rule out.
  if (reader.party == Party::Thread && reader.signal < reader.payload &&
      context.conditions.factsBeyond(context[reader.signal].guard, context[reader.payload].guard)
          .empty())
    return false;
  // Where each thread acts for itself, such a way is the writer's own.
  bool hasOthers = reader.party != Party::Thread ||
                   context.threads.runnersOf(context[writer.payload]).threads !=
                       context.threads.runnersOf(context[reader.payload]).threads;
  return hasOthers && context[writer.payload].writes && context[reader.payload].reads &&
         context.flow.leads(writer.payload, reader.payload, mayOrder) &&
         !search.handOffs.spanOf(writer.signal, reader.signal).surelyInBlock &&
         context.conflicts.mayMeet(writer.payload, reader.payload, analysis::Relation::SameBlock);
}

/// Whether several blocks, each with data of its own, may write a signal so that some of them are
/// enough to let the reader through.
bool mayOpenForOthers(Search &search, const End &writer, const End &reader) {
  analysis::AnalysisContext &context = search.context;
  EventId before = writer.payload;
  EventId write = writer.signal;
  // Those who meet at a word in pairs know who is first, as does one that claims it for its data,
  // and a reader that finds its data by the word's value takes only that writer's.
  if (context.isHosts(write) || reader.signal == write ||
      (search.signals.find(write) && search.signals.gate(*search.signals.find(write), before)) ||
      (context.values.flowsFrom(context[reader.payload].address, reader.signal) &&
       search.handOffs.publishes(write, before)))
    return false;
  auto spansGrid = [&](EventId id) {
    return context[id].waits() && context[id].scope > ThreadScope::Block;
  };
  return variesWithinWord(context, before, write) && opensEarly(search, write, reader) &&
         context.conflicts.mayMeet(write, write, analysis::Relation::OtherBlock) &&
         !isTakenInTurns(search, writer) && context.flow.leads(before, write, spansGrid);
}

} // namespace

bool mayLeaveBlockOut(Search &search, const Passage &passage) {
  return maySkipSignal(search, passage.writer, passage.reader) ||
         mayGoRoundWait(search, passage.writer, passage.reader) ||
         mayOpenForOthers(search, passage.writer, passage.hearer);
}

} // namespace fencelint::ordering
