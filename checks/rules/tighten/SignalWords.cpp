#include "checks/rules/tighten/SignalWords.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint::tighten {
namespace {

/// Whether a number is computed from an address, so that adding it may lead to another object.
bool holdsAddress(const Terms &terms, TermId number) {
  bool holds = false;
  walk(terms, number,
       [&](TermId part, TermStack &) { return !(holds |= terms[part].op == Op::Variable); });
  return holds;
}

bool pointsToShared(const EventGraph &graph, TermId address) {
  bool isShared = true;
  walk(graph.terms, address, [&](TermId part, TermStack &more) {
    Term term = graph.terms[part];
    if (term.op == Op::Member || (term.op == Op::Offset && !holdsAddress(graph.terms, term.b)))
      more.push_back(term.a);
    else if (term.op == Op::Select)
      llvm::append_values(more, term.b, term.c);
    else if (term.op != Op::LoopValue)
      isShared &= term.op == Op::Variable && graph.symbols[term.value].kind == Symbol::Kind::Shared;
    return term.op == Op::LoopValue;
  });
  return address && isShared;
}

} // namespace

SignalWords::SignalWords(analysis::AnalysisContext &context, handoff::Signals &signals,
                         llvm::DenseSet<EventId> discarded)
    : context(context), signals(signals), discarded(std::move(discarded)) {
  for (EventId id = 0; id < context.graph.events.size(); ++id) {
    if (context.isHosts(id))
      continue;
    if (context[id].isStrong())
      strong.push_back(id);
    if (isOrderingPoint(context[id]))
      orderingPoints.push_back(id);
    if (context[id].kind == Event::Kind::Barrier)
      barriers.push_back(id);
  }
  for (EventId access : strong)
    llvm::copy_if(strong, std::back_inserter(aliases[access]), [&](EventId other) {
      return other == access || context.sharing.mayAlias(access, other);
    });
  for (const Event &event : context.graph.events)
    if (event.kind == Event::Kind::Assume)
      noteVersions(event.value);
}

void SignalWords::noteVersions(TermId condition) {
  std::map<TermId, EventId> firstLooks;
  for (EventId look : context.values.sources(condition)) {
    if (!context[look].isStrong() || context[look].writes || context.isHosts(look))
      continue;
    EventId first = firstLooks.try_emplace(context[look].address, look).first->second;
    if (llvm::any_of(llvm::seq(first, look), [&](EventId id) {
          return context[id].reads && context[id].mode != AccessMode::Atomic &&
                 context[id].address != context[look].address;
        }))
      versions.insert_range(partners(look));
  }
}

bool SignalWords::precedes(EventId first, EventId second) {
  EventRange range = context.graph.entries[context[first].entry].events;
  if (!range.contains(second))
    return false;
  auto [entry, isNew] = successors.try_emplace(first, range.last - range.first);
  llvm::BitVector &reached = entry->second;
  if (isNew)
    context.flow.search({first}, analysis::Direction::Forward, [&](const analysis::Step &step) {
      reached.set(step.event - range.first);
      return true;
    });
  return reached.test(second - range.first);
}

std::vector<EventId> SignalWords::readersOf(EventId access) {
  std::vector<EventId> readers = partners(access);
  std::erase_if(readers, [&](EventId other) { return !isObserved(other); });
  return readers;
}

std::vector<EventId> SignalWords::writersOf(EventId access) {
  std::vector<EventId> writers = partners(access);
  std::erase_if(writers, [&](EventId other) { return !context[other].writes; });
  return writers;
}

bool SignalWords::receives(EventId access) {
  if (!context[access].reads || actsAsStore(access))
    return false;
  // The final value, or a third thread, can tell which of two updates came first.
  return !llvm::all_of(partners(access), [&](EventId other) {
    return isTally(other) && context[other].rmw == context[access].rmw;
  });
}

bool SignalWords::isTally(EventId access) const {
  return !isObserved(access) &&
         llvm::is_contained({RmwKind::Add, RmwKind::Subtract, RmwKind::Wrap}, context[access].rmw);
}

bool SignalWords::isLockAttempt(EventId access) {
  const Event &attempt = context[access];
  const handoff::Signal *signal = signals.find(access);
  const Terms &terms = context.graph.terms;
  bool compares = attempt.rmw == RmwKind::CompareAndSwap && terms.constantOf(attempt.expected);
  bool sets = attempt.rmw == RmwKind::Exchange && terms.constantOf(attempt.value);
  if (!signal || !signal->waits() || !(compares || sets) ||
      llvm::all_of(writersOf(access), [&](EventId write) { return isObserved(write); }))
    return false;
  // Someone frees the word, and nobody waits for what this writes: all others try the same, or look
  // before they do.
  return llvm::all_of(readersOf(access), [&](EventId id) {
    const Event &other = context[id];
    const handoff::Signal *look = signals.find(id);
    if (!look || !look->waits())
      return false;
    if (other.writes)
      return other.rmw == attempt.rmw &&
             (compares ? other.expected == attempt.expected : other.value == attempt.value);
    return llvm::any_of(writersOf(id), [&](EventId next) {
      return isObserved(next) && context[next].address == other.address &&
             context[next].loop >= 0 && context.graph.loops[context[next].loop].events.contains(id);
    });
  });
}

bool SignalWords::isUnlock(EventId access) {
  auto follows = [&](EventId write) {
    return !isObserved(write) && llvm::any_of(partners(write), [&](EventId attempt) {
      return context[attempt].address == context[write].address && isLockAttempt(attempt) &&
             isGatedBy(attempt, write);
    });
  };
  return follows(access) && llvm::all_of(writersOf(access), [&](EventId write) {
           return isLockAttempt(write) || follows(write);
         });
}

bool SignalWords::isUncontested(EventId write) {
  const Event &event = context[write];
  std::vector<EventId> writers = writersOf(write);
  auto storesTheSame = [&](EventId id) {
    const Event &other = context[id];
    return !isObserved(id) && other.value == event.value &&
           (other.rmw == RmwKind::None || other.rmw == RmwKind::Exchange);
  };
  if (context.graph.terms.constantOf(event.value) && llvm::all_of(writers, storesTheSame))
    return true;
  return (writers.size() == 1 && !context.conflicts.mayMeet(write, write)) || isUnlock(write);
}

bool SignalWords::actsAsStore(EventId access) {
  return context[access].rmw == RmwKind::Exchange && !isObserved(access) &&
         !readersOf(access).empty() && isUncontested(access);
}

bool SignalWords::isSameWord(EventId a, EventId b) {
  const analysis::Location &one = context.locations.of(context[a]);
  const analysis::Location &other = context.locations.of(context[b]);
  auto isFixed = [&](TermId term) {
    return !context.values.has(term, analysis::ByThreadIndex | analysis::ByBlock |
                                         analysis::Divergent | analysis::ByIteration);
  };
  return one.places.size() == 1 && one.places == other.places && one.offset == other.offset &&
         context[a].size == context[b].size && isFixed(one.places.front().root) &&
         llvm::all_of(one.offset.atoms(), isFixed);
}

bool SignalWords::isInShared(EventId access) {
  auto [entry, isNew] = sharedAddresses.try_emplace(context[access].address);
  if (isNew)
    entry->second = pointsToShared(context.graph, context[access].address);
  return entry->second;
}

bool SignalWords::reachesBeyondSight(EventId access) {
  if (isInShared(access))
    return false;
  auto isManaged = [&](const analysis::Place &place) {
    Term root = context.graph.terms[place.root];
    return root.op == Op::Variable &&
           context.graph.symbols[root.value].kind == Symbol::Kind::Managed;
  };
  return context.sharing.isSharedWithHost(access) || context.sharing.mayBeAcrossDevices(access) ||
         llvm::any_of(context.locations.of(context[access]).places, isManaged) ||
         llvm::any_of(partners(access),
                      [&](EventId other) { return context[other].scope < ThreadScope::Device; });
}

bool SignalWords::hasBarrierBetween(EventId first, EventId second) {
  return llvm::any_of(barriers, [&](EventId barrier) {
    return context[barrier].isBlockBarrier() && precedes(first, barrier) &&
           precedes(barrier, second);
  });
}

bool SignalWords::meetAtBarrier(EventId first, EventId second) {
  auto joinsLanes = [&](const Event &barrier, const Event &lanes, const Event &leader) {
    return context.threads.barrierBetween(lanes, leader) == ThreadScope::Warp &&
           context.threads.joins(barrier, lanes, leader);
  };
  return llvm::any_of(barriers, [&](EventId id) {
    const Event &barrier = context[id];
    return precedes(first, id) && precedes(id, second) &&
           (barrier.isBlockBarrier() || joinsLanes(barrier, context[first], context[second]) ||
            joinsLanes(barrier, context[second], context[first]));
  });
}

unsigned SignalWords::traitsBeyond(TermId guard, TermId other) {
  const Terms &terms = context.graph.terms;
  unsigned traits = 0;
  for (TermId common = terms.commonGuard(guard, other); guard != common; guard = terms[guard].a)
    traits |= context.values.traits(terms[guard].b);
  return traits;
}

bool SignalWords::leadsTo(EventId first, EventId second) {
  unsigned both = traitsBeyond(context[first].guard, context[second].guard) &
                  traitsBeyond(context[second].guard, context[first].guard);
  return isOrPrecedes(first, second) && (both & analysis::ByBlock) == 0 &&
         ((both & analysis::ByThreadIndex) == 0 || meetAtBarrier(first, second));
}

bool SignalWords::isGatedBy(EventId read, EventId event) {
  auto [entry, isNew] = gates.try_emplace({read, event}, false);
  const handoff::Signal *signal = signals.find(read);
  if (!isNew || !signal || !precedes(read, event) || !signals.gate(*signal, event))
    return entry->second;
  if (!signal->waits() || context.graph.loops[signal->waitLoop].events.contains(event))
    return entry->second = true;
  // A wait holds up only those who run it, and their block at its next barrier.
  unsigned skipsBy =
      traitsBeyond(context.graph.loops[signal->waitLoop].guard, context[event].guard);
  return entry->second = (skipsBy & analysis::ByBlock) == 0 &&
                         ((skipsBy & analysis::ByThreadIndex) == 0 || meetAtBarrier(read, event));
}

} // namespace fencelint::tighten
