#include "checks/rules/ordering/Parties.h"

#include "checks/rules/ordering/OwnValues.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {

using analysis::ByThreadIndex;
using analysis::Divergent;
using handoff::Side;

Parties::Parties(Search &search, const Diagnosis &diagnosis)
    : search(search), context(search.context) {
  for (const Fault &fault : diagnosis.faults)
    if (fault.unjoined && !fault.formalOnly)
      unjoined.try_emplace({fault.event, fault.side}, &fault);
}

void Parties::forget() {
  writers.clear();
  readers.clear();
  loopEnds.clear();
}

const End &Parties::writer(EventId payload, EventId write) {
  auto [entry, isNew] = writers.try_emplace({payload, write}, End{payload, write});
  End &end = entry->second;
  if (!isNew)
    return end;
  if (passesBlockBarrier(end, Side::Release)) {
    end.party = Party::Block;
    return end;
  }
  if (runsAll(write, payload) && context.flow.leads(payload, write))
    end.party = Party::Thread;
  else if (isJoinedToLeader(end, Side::Release))
    end.party = Party::Group;
  end.isSure = isByOneKnownThread(end) || comesToWrite(payload, write);
  return end;
}

const End &Parties::reader(EventId payload, EventId read, TermId gate) {
  auto [entry, isNew] = readers.try_emplace({payload, read, gate}, End{payload, read, gate});
  End &end = entry->second;
  if (!isNew)
    return end;
  if (mayHearTooEarly(end))
    return end;
  if (passesBlockBarrier(end, Side::Acquire)) {
    end.party = Party::Block;
  } else if (runsAll(read, payload) && context.flow.leads(read, payload)) {
    end.party = Party::Thread;
    end.isSure = isByOneKnownThread(end) ||
                 (comesToRead(payload, read) && needsWord(end) && !goesByHearsay(end));
  } else if (isJoinedToLeader(end, Side::Acquire)) {
    end.party = Party::Group;
    end.isSure = isByOneKnownThread(end) || (comesToRead(payload, read) && needsWord(end) &&
                                             !context.threads.isByNeighbours(context[read]));
  }
  return end;
}

/// Whether a shared variable that passes a read's result on may be set again while a slow thread
/// has yet to load it. That thread would go by a later read, with no barrier after it.
bool Parties::mayHearTooEarly(const End &reader) {
  return isPassedOn(context, {reader.gate, context[reader.payload].address}, [&](TermId part) {
    EventId load = context.graph.terms[part].value;
    return context.values.flowsFrom(part, reader.signal) &&
           llvm::any_of(context.values.sharedWrites(part), [&](EventId store) {
             return context.flow.leadsUnjoined(load, reader.signal) &&
                    context.flow.leadsUnjoined(reader.signal, store);
           });
  });
}

/// With no other thread to count on, whether it runs the signal is a matter of the whole block.
bool Parties::isByOneKnownThread(const End &end) {
  const analysis::Runners &runners = context.threads.runnersOf(context[end.signal]);
  return (runners.threads.count() == 1 && !runners.isGuessed) ||
         context.shapes.ignoresThreads(context[end.signal].entry);
}

bool Parties::actsAsOne(const End &end) {
  return end.party == Party::Block || isByOneKnownThread(end) ||
         (context.threads.isByOneThread(context[end.signal]) &&
          !context.conflicts.mayShareBlock(end.signal, end.signal));
}

/// It goes beside a statement that holds the signal, and none of the accesses that the warning is
/// about.
bool Parties::getsBarrier(EventId payload, EventId signal, Side side, ThreadScope scope) {
  auto fault = unjoined.find({signal, side});
  if (fault == unjoined.end())
    return false;
  const std::vector<UnorderedAccess> &unordered = fault->second->unordered;
  for (int index = context[signal].statement; index >= 0;
       index = context.graph.statements[index].parent) {
    EventRange events = context.graph.statements[index].events;
    if (llvm::any_of(unordered, [&](const UnorderedAccess &access) {
          return access.lacksBarrier && events.contains(access.event);
        }))
      break;
    if (events.contains(payload))
      return false;
  }
  auto needsScope = [&](const UnorderedAccess &access) {
    return access.lacksBarrier &&
           context.threads.barrierBetween(context[access.event], context[signal]) >= scope;
  };
  auto [from, to] = inOrder(payload, signal, side);
  return llvm::any_of(unordered, needsScope) && context.flow.leads(from, to);
}

/// Whether other threads touch the payload beside the signal, in the same round of a loop. A
/// barrier on the way round then joins them to another round's signal, which may not be the one for
/// their data.
bool Parties::runsBeside(const End &end, Side side) {
  Terms &terms = context.graph.terms;
  llvm::SmallVector<int, 4> loops = context.flow.loopsAround(end.signal);
  const int *loop = llvm::find_if(
      loops, [&](int index) { return context.graph.loops[index].events.contains(end.payload); });
  if (loop == loops.end())
    return false;
  auto leadsInRound = [&](EventId from, EventId to, bool stopsAtBarriers) {
    return context.flow.leads(from, to, [&](EventId id) {
      return id <= context.graph.loops[*loop].events.first ||
             (stopsAtBarriers && context[id].isBlockBarrier());
    });
  };
  auto [near, far] = inOrder(end.payload, end.signal, side);
  if (leadsInRound(near, far, false) || !context.flow.leads(near, far))
    return false;
  if (leadsInRound(far, near, false))
    return leadsInRound(far, near, true) &&
           context.threads.areByOtherThreads(context[end.payload], context[end.signal]);
  TermId common = terms.commonGuard(context[near].guard, context[far].guard);
  TermId arm = context[end.signal].guard;
  while (arm != common && terms[arm].a != common)
    arm = terms[arm].a;
  return context.values.has(terms[arm].b, Divergent);
}

/// Events in two arms of a branch have no way between them, and so no such barrier.
bool Parties::passesBlockBarrier(const End &end, Side side) {
  if (context.isHosts(end.signal))
    return true;
  if (runsBeside(end, side))
    return false;
  if (getsBarrier(end.payload, end.signal, side, ThreadScope::Block))
    return true;
  auto [from, to] = inOrder(end.payload, end.signal, side);
  auto joins = [&](EventId id) {
    return context[id].isBlockBarrier() &&
           context.barriers.isForAll(context[id], context[end.signal]) && comesToBarrier(from, id);
  };
  return context.flow.leads(from, to) && !context.flow.leads(from, to, joins);
}

/// A thread that has returned lets a barrier complete, but orders nothing by it.
bool Parties::comesToBarrier(EventId from, EventId barrier) {
  auto isOwnResult = [&](TermId condition) {
    return search.signals.find(from) && context.values.flowsFrom(condition, from) &&
           !context.values.has(condition, ByThreadIndex);
  };
  return !context.threads.hasMoreThreads(context[from], context[barrier]) &&
         meetsConditions(context.threads.openConditionsOf(context[barrier]), from, isOwnResult);
}

std::optional<EventId> Parties::staggeredBarrierIn(unsigned entry) {
  EventRange events = context.graph.entries[entry].events;
  std::vector<EventId> barriers;
  llvm::copy_if(llvm::seq(events.first, events.last), std::back_inserter(barriers),
                [&](EventId id) { return context[id].isBlockBarrier(); });
  for (EventId barrier : barriers) {
    if (comesToBarrier(events.first, barrier))
      continue;
    // A thread that leaves after its last barrier holds up no later one.
    auto isMetInstead = [&](EventId other) {
      return context.budget.spend() && !comesToBarrier(other, barrier) &&
             !context.threads.areInOtherBlocks(context[barrier], context[other]) &&
             (barrier < other || !context.flow.leads(other, barrier));
    };
    auto getsOneLater = [&](auto end) {
      return context[end.first].entry == entry && context.flow.mayLead(barrier, end.first) &&
             !context.threads.areInOtherBlocks(context[barrier], context[end.first]);
    };
    if (llvm::any_of(barriers, isMetInstead) ||
        llvm::any_of(llvm::make_first_range(unjoined), getsOneLater))
      return barrier;
  }
  return std::nullopt;
}

/// Whether a leader may leave between its read and a barrier that its index would take it to.
bool Parties::mayLeaveGroup(const End &reader) {
  return context.flow.leads(reader.signal, reader.payload, [&](EventId id) {
    return context[id].arrives() &&
           (context.threads.hasMoreThreads(context[reader.signal], context[id]) ||
            comesToBarrier(reader.signal, id));
  });
}

bool Parties::isJoinedToLeader(const End &end, Side side) {
  const Event &signal = context[end.signal];
  ThreadScope scope =
      context.threads.barrierBetween(context[end.payload], signal).value_or(ThreadScope::Block);
  auto isUncertain = [&](const Event &event) {
    return context.threads.runnersOf(event).isGuessed || context.threads.dependsOnBlockSize(event);
  };
  if (runsBeside(end, side) || isUncertain(signal) || isUncertain(context[end.payload]) ||
      !context.shapes.of(signal.entry).hasFixedWarps())
    return false;
  return getsBarrier(end.payload, end.signal, side, scope) ||
         (context.barriers.joinedAnywhere({end.payload, end.signal, handoff::towardsSignal(side),
                                           scope}) == analysis::Joined::Yes &&
          (side == Side::Release || !mayLeaveGroup(end)));
}

/// As far as their indices go. A thread that a value from run time picks may be any.
bool Parties::runsAll(EventId event, EventId others) {
  const analysis::Runners &own = context.threads.runnersOf(context[event]);
  const analysis::Runners &wanted = context.threads.runnersOf(context[others]);
  auto picksNobody = [&](TermId condition) {
    return !context.values.has(condition, ByThreadIndex);
  };
  // The sample block says nothing of another size, unless the two go by the same tests.
  if ((context.threads.dependsOnBlockSize(context[event]) ||
       context.threads.dependsOnBlockSize(context[others])) &&
      !llvm::all_of(llvm::make_first_range(context.conditions.factsBeyond(context[event].guard,
                                                                          context[others].guard)),
                    picksNobody))
    return false;
  if (own.isGuessed

          ? !meetsConditions(context.threads.openConditionsOf(context[event]), others, picksNobody)
          : wanted.isGuessed && !own.threads.all())
    return false;
  return !context.threads.hasMoreThreads(context[others], context[event]);
}

/// What holds after a loop just because it has ended.
const analysis::Facts &Parties::loopEndsOf(unsigned entry) {
  auto [found, isNew] = loopEnds.try_emplace(entry);
  if (isNew)
    for (const Loop &loop : context.graph.loops)
      if (loop.statement >= 0 && context[loop.events.first].entry == entry) {
        const Statement &statement = context.graph.statements[loop.statement];
        found->second.merge(context.conditions.facts(
            context.graph.terms.conditionsBeyond(statement.guardAfter, statement.guard)));
      }
  return found->second;
}

/// Whether a thread that runs an event is as sure to meet some conditions as the rest of its block.
bool Parties::meetsConditions(const analysis::Facts &conditions, EventId event,
                              llvm::function_ref<bool(TermId)> isHarmless) {
  return context.budget.spend(conditions.size()) && llvm::all_of(conditions, [&](auto fact) {
           return !context.values.has(fact.first, Divergent) ||
                  analysis::holds(fact, context.threads.openConditionsOf(context[event])) ||
                  analysis::holds(fact, loopEndsOf(context[event].entry)) || isHarmless(fact.first);
         });
}

bool Parties::comesToWrite(EventId payload, EventId write) {
  const Event &event = context[write];
  // An update is tried until it works.
  auto isOfOwnLoop = [&](TermId condition) {
    return !context.values.has(condition, ByThreadIndex) &&
           context.values.flowsFrom(condition, write) &&
           llvm::any_of(context.flow.loopsAround(write),
                        [&](int loop) { return variesIn(context.graph, condition, loop); });
  };
  return meetsConditions(context.threads.openConditionsOf(event), payload, isOfOwnLoop);
}

bool Parties::comesToRead(EventId payload, EventId read) {
  // A look at the same word may save the read, which then needs an acquire of its own.
  auto testsWord = [&](TermId condition) {
    llvm::ArrayRef<EventId> sources = context.values.sources(condition);
    return !sources.empty() && !context.values.has(condition, ByThreadIndex) &&
           llvm::any_of(sources, [&](EventId source) {
             return context[source].address == context[read].address;
           });
  };
  // What ends a wait is for `needsWord` to judge.
  Event start = context[read];
  if (int loop = search.signals.find(read)->waitLoop;
      loop >= 0 && !context.graph.loops[loop].events.contains(payload))
    start.guard = context.graph.loops[loop].guard;
  return meetsConditions(context.threads.openConditionsOf(start), payload, testsWord);
}

/// The condition under which a thread that has come to a read goes on to the payload.
TermId Parties::wayThrough(const End &reader) {
  int index = search.signals.find(reader.signal)->waitLoop;
  if (index < 0 || context.graph.loops[index].events.contains(reader.payload))
    return reader.gate;
  Terms &terms = context.graph.terms;
  analysis::Facts atPayload = context.conditions.facts(context[reader.payload].guard);
  TermId way = terms.constant(0);
  for (TermId exit : context.graph.loops[index].exits)
    if (TermId own = terms.conditionsBeyond(exit, context.graph.loops[index].guard);
        !context.conditions.contradicts(atPayload, own))
      way = terms.apply(Op::Or, way, own);
  return way;
}

/// Whether the word asks as much of one thread as of another, so that none goes on for its index
/// or its data.
bool Parties::needsWord(const End &reader) {
  analysis::Values &values = context.values;
  auto isLoad = [&](EventId id) { return context[id].isStrong() && !context[id].writes; };
  auto isOwn = [&](TermId term) {
    return values.has(term, ByThreadIndex) || llvm::any_of(values.sources(term), [&](EventId id) {
             return context[id].address != context[reader.signal].address && !isLoad(id) &&
                    (context[id].isStrong() || values.has(context[id].address, Divergent));
           });
  };
  // A thread may wait for its turn, or for an update of its own to work.
  const Event &own = context[reader.signal];
  bool isOwnUpdate =
      own.writes && !counts(own.rmw) && isOwn(own.expected ? own.expected : own.value);
  auto isTurn = [&](TermId read, TermId value) {
    return values.flowsFrom(read, reader.signal) && !isOwn(read) &&
           isOwnValue(context, context.forms.polynomialOf(value), reader.gate,
                      context[reader.signal].entry);
  };
  TermId way = wayThrough(reader);
  analysis::Facts always = context.conditions.facts(way);
  return llvm::all_of(context.conditions.leaves(way), [&](auto leaf) {
    Term test = context.graph.terms[leaf.first];
    if (!isOwn(leaf.first))
      return true;
    if (!values.flowsFrom(leaf.first, reader.signal))
      return always.contains(leaf.first);
    return isOwnUpdate ||
           (test.op == Op::Equal && (isTurn(test.a, test.b) || isTurn(test.b, test.a)));
  });
}

/// Whether a shuffle, a vote or a shared variable may tell a thread of another's read.
bool Parties::goesByHearsay(const End &reader) {
  const analysis::ThreadSet &runners = context.threads.runnersOf(context[reader.signal]).threads;
  bool sharesWarp = runners.count() * warpSize > analysis::warpsOf(runners).count();
  Terms &terms = context.graph.terms;
  return isPassedOn(
      context, {wayThrough(reader), context[reader.payload].address}, [&](TermId part) {
        return (terms[part].op == Op::Spread ? sharesWarp
                                             : part != terms.make(Op::Read, reader.signal)) &&
               context.values.flowsFrom(part, reader.signal);
      });
}

} // namespace fencelint::ordering
