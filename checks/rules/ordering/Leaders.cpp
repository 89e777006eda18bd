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

/// Whether a write may let a reader through when it is the first to come.
bool opensAlone(analysis::AnalysisContext &context, const Event &write, const handoff::Signal &read,
                const handoff::Gate &gate, unsigned ownTraits) {
  if (write.rmw == RmwKind::CompareAndSwap)
    return context.graph.terms.constantOf(write.expected).has_value();
  if (write.rmw == RmwKind::Bits)
    return !context.values.has(write.value, ownTraits);
  if (!counts(write.rmw))
    return true;
  std::optional<int64_t> step =
      write.rmw == RmwKind::Wrap ? 1 : context.graph.terms.constantOf(write.value);
  auto opensAt = [&](int64_t count) {
    return context.conditions.valueIf(gate.condition, read.read, count).value_or(0) != 0;
  };
  return step && write.rmw != RmwKind::Subtract && !context[read.read].writes && opensAt(*step) &&
         !opensAt(0);
}

/// Whether a lock, a ticket or a turn lets only one of two such threads come to a write at a time.
bool isTakenInTurns(Search &search, EventId write, Relation relation, unsigned ownTraits) {
  analysis::AnalysisContext &context = search.context;
  EventId first = context.graph.entries[context[write].entry].events.first;
  return llvm::any_of(search.signals.in({first, write}), [&](const handoff::Signal &signal) {
    const Event &read = context[signal.read];
    handoff::Gate gate =
        context.budget.spend() ? search.signals.gate(signal, write) : handoff::Gate();
    if (!gate || (relation == Relation::SameBlock &&
                  (context.threads.barrierBetween(context[write], read) ||
                   !context.values.has(gate.condition, analysis::Divergent))))
      return false;
    // A wait tells threads apart if each has its own word, or its own value to wait for.
    auto isOwn = [&](TermId term) {
      return context.values.has(term, ownTraits) && !context.values.flowsFrom(term, signal.read);
    };
    return read.writes || isOwn(read.address) ||
           llvm::any_of(context.conditions.leaves(gate.condition), [&](auto leaf) {
             Term test = context.graph.terms[leaf.first];
             return context.values.flowsFrom(leaf.first, signal.read) &&
                    (isOwn(test.a) || isOwn(test.b));
           });
  });
}

} // namespace

bool avoidsBlockBarrier(analysis::AnalysisContext &context, EventId payload, EventId signal,
                        Side side) {
  auto [from, to] = side == Side::Release ? std::pair(payload, signal) : std::pair(signal, payload);
  return context.flow.leads(from, to, [&](EventId id) { return context[id].isBlockBarrier(); }) ||
         !context.flow.leads(from, to);
}

bool lacksSureBarrier(analysis::AnalysisContext &context, EventId payload, EventId signal,
                      Side side) {
  analysis::ThreadSet others = context.threads.runnersOf(context[payload]).threads;
  if (others.reset(context.threads.runnersOf(context[signal]).threads).none())
    return false;
  ThreadScope scope = context.threads.barrierBetween(context[payload], context[signal])
                          .value_or(ThreadScope::Block);
  return avoidsBlockBarrier(context, payload, signal, side) &&
         context.barriers.joinedAnywhere({payload, signal, handoff::towardsSignal(side), scope}) !=
             analysis::Joined::Yes;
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
  // A ticket's word is shared on purpose, as by the two children of a node.
  return ((hasOwnWord(writer) && !writer.isJoined) || (hasOwnWord(reader) && !reader.isJoined)) &&
         !sweeps(writer) && !sweeps(reader) && !search.signals.find(writer.signal) &&
         context.conflicts.mayMeetUnderOtherWords(writer.payload, reader.payload, writer.signal,
                                                  reader.signal);
}

bool mayHaveUnknownLeader(analysis::AnalysisContext &context, EventId payload, EventId signal,
                          Side side) {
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
    if (llvm::is_contained(shared, fact) || !context.values.has(condition, analysis::Divergent) ||
        context.values.has(condition, analysis::ByStrongRead))
      return false;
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

bool mayOpenForOthers(Search &search, EventId before, EventId write, const handoff::Signal &read,
                      const handoff::Gate &gate, EventId after) {
  analysis::AnalysisContext &context = search.context;
  // A writer that goes by the old value knows whether it is first, and a reader that finds its data
  // by the new one takes only that writer's.
  if (context.isHosts(write) || search.signals.find(write) ||
      context.values.flowsFrom(context[after].address, read.read))
    return false;
  auto opensAmong = [&](Relation relation, unsigned ownTraits) {
    return variesWithinWord(context, before, write, ownTraits) &&
           opensAlone(context, context[write], read, gate, ownTraits) &&
           context.conflicts.mayMeet(write, write, relation) &&
           !isTakenInTurns(search, write, relation, ownTraits);
  };
  auto spansGrid = [&](EventId id) {
    return context[id].waits() && context[id].scope > ThreadScope::Block;
  };
  return (opensAmong(Relation::SameBlock, analysis::Divergent) &&
          avoidsBlockBarrier(context, before, write, Side::Release)) ||
         (opensAmong(Relation::OtherBlock, analysis::ByBlock | analysis::ByStrongRead) &&
          context.flow.leads(before, write, spansGrid));
}

} // namespace fencelint::ordering
