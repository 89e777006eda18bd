#include "checks/rules/ordering/Leaders.h"

namespace fencelint::ordering {
namespace {

using analysis::Relation;
using handoff::Side;

/// Whether a value with some traits picks the data, and has no part in picking the word.
bool variesWithinWord(analysis::AnalysisContext &context, EventId data, EventId word,
                      unsigned traits) {
  auto partsOf = [&](EventId access) {
    const analysis::Location &location = context.locations.of(context[access]);
    llvm::SmallVector<TermId> parts = location.offset.atoms();
    for (const analysis::Place &place : location.places)
      parts.push_back(place.root);
    return parts;
  };
  llvm::SmallVector<TermId> ofWord = partsOf(word);
  return llvm::any_of(partsOf(data), [&](TermId part) {
    return context.values.has(part, traits) && !llvm::is_contained(ofWord, part);
  });
}

/// Whether a read counts arrivals, and lets through a later one than the first.
bool picksLastToArrive(Search &search, EventId read) {
  const handoff::Signal *ticket = search.signals.find(read);
  return ticket && counts(search.context[read].rmw) && search.context[read].writes &&
         !search.signals.isOpenAtZero(*ticket);
}

/// Whether no two threads of a block that share a word have one operand for it.
bool hasOwnOperand(analysis::AnalysisContext &context, const Event &write) {
  std::vector<int64_t> operands = context.threads.evaluate(write.value, write.entry);
  std::vector<int64_t> words = context.threads.evaluate(
      context.locations.of(write).offset.toTerm(context.graph.terms), write.entry, /*guess=*/1);
  std::set<std::pair<int64_t, int64_t>> seen;
  return !operands.empty() && !words.empty() &&
         llvm::all_of(context.threads.runnersOf(write).threads.set_bits(), [&](unsigned thread) {
           return seen.emplace(words[thread], operands[thread]).second;
         });
}

/// Whether a write may let a reader through before the other threads' writes have come.
bool opensEarly(Search &search, EventId id, const End &reader, Relation relation) {
  analysis::AnalysisContext &context = search.context;
  const Event &write = context[id];
  if (write.rmw == RmwKind::CompareAndSwap)
    return !search.signals.isUpdate(id);
  if (write.rmw == RmwKind::Bits)
    return relation == Relation::SameBlock
               ? !hasOwnOperand(context, write)
               : !context.values.has(write.value, analysis::ByBlock | analysis::ByStrongRead);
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
  std::optional<int64_t> step =
      write.rmw == RmwKind::Wrap ? 1 : context.graph.terms.constantOf(write.value);
  auto opensAt = [&](int64_t count) {
    return reader.gate &&
           context.conditions.valueIf(reader.gate, reader.signal, count).value_or(0) != 0;
  };
  return hasOwnCount ||
         (step && opensAt(write.rmw == RmwKind::Subtract ? -*step : *step) && !opensAt(0));
}

/// Whether a lock or a turn lets only one of two such threads come to its data at a time, or a
/// ticket lets only the last go on to the signal.
bool isTakenInTurns(Search &search, const End &writer, Relation relation, unsigned ownTraits) {
  analysis::AnalysisContext &context = search.context;
  EventId write = writer.signal;
  EventId first = context.graph.entries[context[write].entry].events.first;
  return llvm::any_of(search.signals.in({first, write}), [&](const handoff::Signal &signal) {
    const Event &read = context[signal.read];
    handoff::Gate gate =
        context.budget.spend() ? search.signals.gate(signal, write) : handoff::Gate();
    if (!gate || (relation == Relation::SameBlock &&
                  (context.threads.barrierBetween(context[write], read) ||
                   !context.values.has(gate.condition, analysis::Divergent))))
      return false;
    if (!search.signals.gate(signal, writer.payload) ||
        !context.flow.leads(signal.read, writer.payload))
      return picksLastToArrive(search, signal.read);
    // A wait tells threads apart if each has its own value to wait for.
    auto isOwn = [&](TermId term) {
      return context.values.has(term, ownTraits) && !context.values.flowsFrom(term, signal.read);
    };
    return read.writes || llvm::any_of(context.conditions.leaves(gate.condition), [&](auto leaf) {
             Term test = context.graph.terms[leaf.first];
             return context.values.flowsFrom(leaf.first, signal.read) &&
                    (isOwn(test.a) || isOwn(test.b));
           });
  });
}

/// Whether a block's threads each load a word of their own, and go on to data that the word does
/// not pick. They then count on each other's loads.
bool mayUseOthersWord(analysis::AnalysisContext &context, EventId payload, EventId signal) {
  const analysis::Location &data = context.locations.of(context[payload]);
  if (context[signal].writes || context.threads.isByOneThread(context[signal]) ||
      context.values.flowsFrom(context[payload].address, signal))
    return false;
  llvm::SmallVector<TermId> word = context.locations.of(context[signal]).offset.atoms();
  auto isByThread = [&](TermId atom) {
    return context.values.has(atom, analysis::ByThreadIndex) &&
           !context.values.has(atom, analysis::ByMemory) &&
           context.graph.terms[atom].op != Op::Loaded;
  };
  if (data.isFixed() || llvm::none_of(word, isByThread))
    return false;
  llvm::SmallVector<TermId> own = data.offset.atoms();
  // A loop of the data's own may go through what all the words stand for.
  llvm::SmallVector<int, 4> loops = context.flow.loopsAround(payload);
  return llvm::any_of(
             word,
             [&](TermId atom) { return isByThread(atom) && !llvm::is_contained(own, atom); }) ||
         llvm::any_of(loops, [&](int loop) {
           return !context.graph.loops[loop].events.contains(signal) &&
                  variesIn(context.graph, context[payload].address, loop);
         });
}

/// A count that a loop keeps may be zero in a thread that skips the loop.
bool mayAddNothing(analysis::AnalysisContext &context, const Event &write) {
  if ((!counts(write.rmw) && write.rmw != RmwKind::Bits && write.rmw != RmwKind::Extremum) ||
      !context.values.has(write.value, analysis::Divergent | analysis::ByIteration))
    return false;
  std::vector<int64_t> operands = context.threads.evaluate(write.value, write.entry);
  return operands.empty() || llvm::any_of(context.threads.runnersOf(write).threads.set_bits(),
                                          [&](unsigned thread) { return operands[thread] == 0; });
}

bool mayGoOnHearsay(analysis::AnalysisContext &context, const End &reader) {
  bool isPassedOn = false;
  walk(context.graph.terms, {reader.gate, context[reader.payload].address},
       [&](TermId part, TermStack &) {
         isPassedOn |= context.graph.terms[part].op == Op::Spread &&
                       context.values.flowsFrom(part, reader.signal);
         return context.values.has(part, analysis::ByStrongRead);
       });
  return isPassedOn && context.threads.isByNeighbours(context[reader.signal]);
}

/// Whether something of a thread's own, such as its index, can stand in for the signal's value.
bool mayGoOnRegardless(Search &search, const End &reader) {
  analysis::AnalysisContext &context = search.context;
  Terms &terms = context.graph.terms;
  TermId way = reader.gate;
  if (int index = search.signals.find(reader.signal)->waitLoop;
      index >= 0 && !context.graph.loops[index].events.contains(reader.payload)) {
    analysis::Facts atPayload = context.conditions.facts(context[reader.payload].guard);
    way = terms.constant(0);
    for (TermId exit : context.graph.loops[index].exits)
      if (TermId own = terms.conditionsBeyond(exit, context.graph.loops[index].guard);
          !context.conditions.contradicts(atPayload, own))
        way = terms.apply(Op::Or, way, own);
  }
  auto isOwn = [&](TermId term) {
    return context.values.has(term, analysis::ByThreadIndex) ||
           (context.values.has(term, analysis::Divergent) &&
            context.values.has(term, analysis::ByMemory) &&
            !context.values.has(term, analysis::ByStrongRead));
  };
  // A thread may wait for its turn: a value that no other thread of the block waits for.
  auto isTurn = [&](TermId read, TermId value) {
    std::vector<int64_t> turns =
        context.threads.evaluate(value, context[reader.signal].entry, /*guess=*/1);
    return context.values.flowsFrom(read, reader.signal) && !isOwn(read) && !turns.empty() &&
           std::set(turns.begin(), turns.end()).size() == turns.size();
  };
  analysis::Facts always = context.conditions.facts(way);
  return llvm::any_of(context.conditions.leaves(way), [&](auto leaf) {
    Term test = terms[leaf.first];
    if (context.values.flowsFrom(leaf.first, reader.signal))
      return isOwn(leaf.first) &&
             (test.op != Op::Equal || (!isTurn(test.a, test.b) && !isTurn(test.b, test.a)));
    return isOwn(leaf.first) && !always.contains(leaf.first);
  });
}

} // namespace

bool avoidsBlockBarrier(analysis::AnalysisContext &context, EventId payload, EventId signal,
                        Side side) {
  auto [from, to] = side == Side::Release ? std::pair(payload, signal) : std::pair(signal, payload);
  // A thread that has returned takes no part in it.
  auto joins = [&](EventId id) {
    return context[id].isBlockBarrier() &&
           context.barriers.isForAll(context[id], context[signal]) &&
           (side == Side::Acquire || context.threads.isReachedFrom(context[id], context[payload]));
  };
  return context.flow.leads(from, to, joins) || !context.flow.leads(from, to);
}

bool lacksSureBarrier(analysis::AnalysisContext &context, EventId payload, EventId signal,
                      Side side) {
  if (side == Side::Acquire && mayUseOthersWord(context, payload, signal) &&
      context.flow.leads(signal, payload, [&](EventId id) { return context[id].waits(); }))
    return true;
  if (!context.threads.runnersOf(context[payload])
           .threads.test(context.threads.runnersOf(context[signal]).threads))
    return false;
  ThreadScope scope = context.threads.barrierBetween(context[payload], context[signal])
                          .value_or(ThreadScope::Block);
  // A row of unknown length is only presumed to fit in a warp.
  const auto &[x, y, z] = context.shapes.of(context[signal].entry).block;
  bool isPresumed = scope == ThreadScope::Warp && !x.isLaunched && y.most * z.most > 1;
  return avoidsBlockBarrier(context, payload, signal, side) &&
         (isPresumed ||
          context.barriers.joinedAnywhere({payload, signal, handoff::towardsSignal(side), scope}) !=
              analysis::Joined::Yes);
}

bool mayRunIdly(Search &search, const End &end) {
  analysis::AnalysisContext &context = search.context;
  if (end.isJoined || context.threads.isByOneThread(context[end.signal]))
    return false;
  return end.side == Side::Release
             ? mayAddNothing(context, context[end.signal]) &&
                   !isTakenInTurns(search, end, Relation::SameBlock, analysis::Divergent)
             : mayGoOnHearsay(context, end) || mayGoOnRegardless(search, end);
}

bool mayLeaveBlockOut(Search &search, const End &writer, const End &reader) {
  analysis::AnalysisContext &context = search.context;
  Terms &terms = context.graph.terms;
  // The tests of a block's index that lead to a signal, beyond those that lead to the data.
  auto picks = [&](EventId signal, EventId payload) {
    TermId all = terms.constant(1);
    for (auto fact : context.threads.openConditionsOf(context[signal]))
      if (context.values.traits(fact.first) == analysis::ByBlock &&
          !llvm::is_contained(context.threads.openConditionsOf(context[payload]), fact))
        all =
            terms.apply(Op::And, all, fact.second ? fact.first : terms.apply(Op::Not, fact.first));
    return all;
  };
  auto leavesOut = [&](const End &end, const End &other) {
    TermId takesPart = picks(end.signal, end.payload);
    if (terms.constantOf(takesPart))
      return false;
    EventRange events = context.graph.entries[context[end.signal].entry].events;
    for (EventId id = events.first; id < events.last && context.budget.spend(); ++id)
      if (end.side == Side::Release
              ? context[id].isStrong() && search.handOffs.mayHaveReaders(id) &&
                    context.flow.leads(end.payload, id)
              : search.signals.find(id) && context.flow.leads(id, end.payload))
        takesPart = terms.apply(Op::Or, takesPart, picks(id, end.payload));
    return context.conflicts.mayMeetIf(end.payload, terms.apply(Op::Not, takesPart), other.payload);
  };
  // Where a read comes before a write, the hand-off most likely runs the other way.
  return context[writer.payload].writes && context[reader.payload].reads &&
         (leavesOut(writer, reader) || leavesOut(reader, writer));
}

bool mayGoByOtherWord(Search &search, const End &writer, const End &reader) {
  analysis::AnalysisContext &context = search.context;
  auto hasOwnWord = [&](const End &end) {
    return context.values.has(context[end.signal].address, analysis::ByThreadIndex);
  };
  // A side that goes through many words is taken to go through all that it needs.
  auto sweeps = [&](const End &end) {
    if (hasOwnWord(end))
      return end.isJoined && !context.threads.isByOneThread(context[end.signal]);
    return llvm::any_of(context.flow.loopsAround(end.signal), [&](int loop) {
      return !context.graph.loops[loop].events.contains(end.payload) &&
             variesIn(context.graph, context[end.signal].address, loop);
    });
  };
  // A barrier for part of a block may join a thread to the leader of another word than its own.
  auto hasOtherLeader = [&](const End &end) {
    const Event &word = context[end.signal];
    return hasOwnWord(end) && !end.isJoined &&
           context.threads.barrierBetween(context[end.payload], word) &&
           !analysis::isSameInEachWarp(context.threads.evaluate(
               context.locations.of(word).offset.toTerm(context.graph.terms), word.entry,
               /*guess=*/1));
  };
  return hasOtherLeader(writer) || hasOtherLeader(reader) ||
         (((hasOwnWord(writer) && !writer.isJoined) || (hasOwnWord(reader) && !reader.isJoined)) &&
          !sweeps(writer) && !sweeps(reader) &&
          context.conflicts.mayMeetUnderOtherWords(writer.payload, reader.payload, writer.signal,
                                                   reader.signal));
}

bool mayHaveUnknownLeader(Search &search, EventId payload, EventId signal, Side side) {
  analysis::AnalysisContext &context = search.context;
  const Event &data = context[payload];
  const Event &word = context[signal];
  if (data.entry != word.entry || context.threads.runnersOf(word).threads.size() == 1)
    return false;
  // A signal that is the same from every thread cannot say whose data is ready.
  bool isAnonymous = !context.values.has(word.address, analysis::Divergent) &&
                     !context.values.has(word.value, analysis::Divergent) &&
                     context.values.has(data.address, analysis::Divergent);
  const analysis::Facts &shared = context.threads.openConditionsOf(data);
  auto picksLeader = [&](auto fact) {
    auto [condition, truth] = fact;
    Op op = context.graph.terms[condition].op;
    if (llvm::is_contained(shared, fact) || !context.values.has(condition, analysis::Divergent))
      return false;
    // An update of another word elects the first to come, unless it counts up to the last or is
    // tried until it works.
    if (context.values.has(condition, analysis::ByStrongRead))
      return llvm::any_of(context.values.sources(condition), [&](EventId source) {
        const handoff::Signal *read = search.signals.find(source);
        return read && !context.sharing.mayBeWordOf(source, signal) && context[source].writes &&
               !read->waits() && !search.signals.isUpdate(source) &&
               !picksLastToArrive(search, source);
      });
    // A loop's end picks nobody, but a thread may skip its body.
    if (op == Op::Less && context.values.has(condition, analysis::ByIteration) &&
        llvm::none_of(context.flow.loopsAround(signal),
                      [&](int loop) { return variesIn(context.graph, condition, loop); }))
      return false;
    // A test of data picks work, if the signal says which.
    return isAnonymous ||
           (op == Op::Equal && truth ? context.values.has(condition, analysis::ByThreadIndex)
                                     : !context.values.has(condition, analysis::ByMemory));
  };
  auto picksWorker = [&](auto fact) {
    return fact.second && context.graph.terms[fact.first].op == Op::Equal &&
           context.values.has(fact.first, analysis::ByThreadIndex) &&
           !context.values.has(fact.first, analysis::ByStrongRead) &&
           !llvm::is_contained(context.threads.openConditionsOf(word), fact);
  };
  return (llvm::any_of(context.threads.openConditionsOf(word), picksLeader) ||
          (context.threads.isByLeaders(word) && llvm::any_of(shared, picksWorker))) &&
         !context.conflicts.areOfOneThread(signal, payload) &&
         avoidsBlockBarrier(context, payload, signal, side);
}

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
  auto opensAmong = [&](Relation relation, unsigned ownTraits) {
    return variesWithinWord(context, before, write, ownTraits) &&
           opensEarly(search, write, reader, relation) &&
           context.conflicts.mayMeet(write, write, relation) &&
           !isTakenInTurns(search, writer, relation, ownTraits);
  };
  auto spansGrid = [&](EventId id) {
    return context[id].waits() && context[id].scope > ThreadScope::Block;
  };
  return (!writer.isJoined && opensAmong(Relation::SameBlock, analysis::Divergent)) ||
         (opensAmong(Relation::OtherBlock, analysis::ByBlock | analysis::ByStrongRead) &&
          context.flow.leads(before, write, spansGrid));
}

} // namespace fencelint::ordering
