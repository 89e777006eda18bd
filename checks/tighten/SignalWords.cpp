#include "checks/tighten/SignalWords.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint {
namespace {

/// Whether a number is computed from an address, so that adding it may lead to another object.
bool holdsAddress(const Terms &terms, TermId number) {
  llvm::DenseSet<TermId> seen;
  for (llvm::SmallVector<TermId> work{number}; !work.empty();) {
    TermId id = work.pop_back_val();
    if (terms[id].op == Op::Variable)
      return true;
    if (id && seen.insert(id).second)
      llvm::append_values(work, terms[id].a, terms[id].b, terms[id].c);
  }
  return false;
}

bool pointsToShared(const EventGraph &graph, TermId address) {
  llvm::DenseSet<TermId> seen;
  for (llvm::SmallVector<TermId> work{address}; !work.empty();) {
    TermId id = work.pop_back_val();
    Term term = graph.terms[id];
    if (!seen.insert(id).second)
      continue;
    if (term.op == Op::Member || (term.op == Op::Offset && !holdsAddress(graph.terms, term.b)))
      work.push_back(term.a);
    else if (term.op == Op::Select)
      llvm::append_values(work, term.b, term.c);
    else if (term.op == Op::LoopValue)
      llvm::append_values(work, term.a, term.b);
    else if (term.op != Op::Variable || graph.symbols[term.value].kind != Symbol::Kind::Shared)
      return false;
  }
  return true;
}

} // namespace

SignalWords::SignalWords(Model &model, Signals &signals, llvm::DenseSet<EventId> discarded)
    : model(model), signals(signals), discarded(std::move(discarded)) {
  for (EventId id = 0; id < model.graph.events.size(); ++id) {
    if (model.isHosts(id))
      continue;
    if (model[id].isStrong())
      strong.push_back(id);
    if (isOrderingPoint(model[id]))
      orderingPoints.push_back(id);
    if (model[id].kind == Event::Kind::Barrier && model[id].scope == ThreadScope::Block)
      blockBarriers.push_back(id);
  }
  for (EventId access : strong)
    llvm::copy_if(strong, std::back_inserter(aliases[access]), [&](EventId other) {
      return other == access || model.sharing.mayAlias(access, other);
    });
  for (const Event &event : model.graph.events)
    if (event.kind == Event::Kind::Assume)
      noteVersions(event.value);
}

void SignalWords::noteVersions(TermId condition) {
  std::map<TermId, EventId> firstLooks;
  for (EventId look : model.values.sources(condition)) {
    if (!model[look].isStrong() || model[look].writes || model.isHosts(look))
      continue;
    EventId first = firstLooks.try_emplace(model[look].address, look).first->second;
    if (llvm::any_of(llvm::seq(first, look), [&](EventId id) {
          return model[id].reads && model[id].strength != Strength::Atomic &&
                 model[id].address != model[look].address;
        }))
      versions.insert_range(partners(look));
  }
}

bool SignalWords::precedes(EventId first, EventId second) {
  EventRange range = model.graph.entries[model[first].entry].events;
  if (!range.contains(second))
    return false;
  auto [entry, isNew] = successors.try_emplace(first, range.last - range.first);
  llvm::BitVector &reached = entry->second;
  for (llvm::SmallVector<EventId> work(isNew ? 1 : 0, first); !work.empty();) {
    for (EventId next : model.flow.next(work.pop_back_val(), Direction::Forward)) {
      if (!reached.test(next - range.first))
        work.push_back(next);
      reached.set(next - range.first);
    }
  }
  return reached.test(second - range.first);
}

std::vector<EventId> SignalWords::readersOf(EventId access) {
  std::vector<EventId> readers = partners(access);
  std::erase_if(readers, [&](EventId other) { return !isObserved(other); });
  return readers;
}

std::vector<EventId> SignalWords::writersOf(EventId access) {
  std::vector<EventId> writers = partners(access);
  std::erase_if(writers, [&](EventId other) { return !model[other].writes; });
  return writers;
}

bool SignalWords::receives(EventId access) {
  if (!model[access].reads || actsAsStore(access))
    return false;
  // The final value, or a third thread, can tell which of two updates came first.
  return !llvm::all_of(partners(access), [&](EventId other) {
    return isTally(other) && model[other].change == model[access].change;
  });
}

bool SignalWords::isTally(EventId access) const {
  return !isObserved(access) &&
         llvm::is_contained({Change::Add, Change::Subtract, Change::Wrap}, model[access].change);
}

bool SignalWords::isLockAttempt(EventId access) {
  const Event &attempt = model[access];
  const Signal *signal = signals.find(access);
  const Terms &terms = model.graph.terms;
  bool compares = attempt.change == Change::CompareAndSwap && terms.constantOf(attempt.expected);
  bool sets = attempt.change == Change::Exchange && terms.constantOf(attempt.value);
  if (!signal || !signal->waits() || !(compares || sets) ||
      llvm::all_of(writersOf(access), [&](EventId write) { return isObserved(write); }))
    return false;
  // Someone frees the word, and nobody waits for what this writes: all others try the same, or look
  // before they do.
  return llvm::all_of(readersOf(access), [&](EventId id) {
    const Event &other = model[id];
    const Signal *look = signals.find(id);
    if (!look || !look->waits())
      return false;
    if (other.writes)
      return other.change == attempt.change &&
             (compares ? other.expected == attempt.expected : other.value == attempt.value);
    return llvm::any_of(writersOf(id), [&](EventId next) {
      return isObserved(next) && model[next].address == other.address && model[next].loop >= 0 &&
             model.graph.loops[model[next].loop].events.contains(id);
    });
  });
}

bool SignalWords::isUnlock(EventId access) {
  auto follows = [&](EventId write) {
    return !isObserved(write) && llvm::any_of(partners(write), [&](EventId attempt) {
      return model[attempt].address == model[write].address && isLockAttempt(attempt) &&
             isGatedBy(attempt, write);
    });
  };
  return follows(access) && llvm::all_of(writersOf(access), [&](EventId write) {
           return isLockAttempt(write) || follows(write);
         });
}

bool SignalWords::isUncontested(EventId write) {
  const Event &event = model[write];
  std::vector<EventId> writers = writersOf(write);
  auto storesTheSame = [&](EventId id) {
    const Event &other = model[id];
    return !isObserved(id) && other.value == event.value &&
           (other.change == Change::None || other.change == Change::Exchange);
  };
  if (model.graph.terms.constantOf(event.value) && llvm::all_of(writers, storesTheSame))
    return true;
  unsigned owners = model.locations.owners(model.locations.of(event).index);
  bool hasOneThread = (owners & ByThreadIndex) != 0 || model.conditions.isByOneThread(event);
  return (writers.size() == 1 && hasOneThread &&
          (isInShared(write) || model.sharing.isPrivateToBlock(event))) ||
         isUnlock(write);
}

bool SignalWords::actsAsStore(EventId access) {
  return model[access].change == Change::Exchange && !isObserved(access) &&
         !readersOf(access).empty() && isUncontested(access);
}

bool SignalWords::isSameWord(EventId a, EventId b) {
  const Location &one = model.locations.of(model[a]);
  const Location &other = model.locations.of(model[b]);
  auto isFixed = [&](TermId term) {
    return !model.values.has(term, ByThreadIndex | ByBlock | Divergent | ByIteration);
  };
  return one.places.size() == 1 && one.places == other.places && one.index == other.index &&
         isFixed(one.places.front().root) &&
         llvm::all_of(llvm::make_first_range(one.index), isFixed);
}

bool SignalWords::isInShared(EventId access) {
  auto [entry, isNew] = sharedAddresses.try_emplace(model[access].address);
  if (isNew)
    entry->second = pointsToShared(model.graph, model[access].address);
  return entry->second;
}

bool SignalWords::reachesBeyondSight(EventId access) {
  if (isInShared(access))
    return false;
  auto isManaged = [&](const Place &place) {
    Term root = model.graph.terms[place.root];
    return root.op == Op::Variable && model.graph.symbols[root.value].kind == Symbol::Kind::Managed;
  };
  return model.sharing.isSharedWithHost(access) || model.sharing.mayBeAcrossDevices(access) ||
         llvm::any_of(model.locations.of(model[access]).places, isManaged) ||
         llvm::any_of(partners(access),
                      [&](EventId other) { return model[other].scope < ThreadScope::Device; });
}

bool SignalWords::hasBarrierBetween(EventId first, EventId second) {
  return llvm::any_of(blockBarriers, [&](EventId barrier) {
    return precedes(first, barrier) && precedes(barrier, second);
  });
}

unsigned SignalWords::traitsBeyond(TermId guard, TermId other) {
  const Terms &terms = model.graph.terms;
  unsigned traits = 0;
  for (TermId common = terms.commonGuard(guard, other); guard != common; guard = terms[guard].a)
    traits |= model.values.traits(terms[guard].b);
  return traits;
}

bool SignalWords::leadsTo(EventId first, EventId second) {
  unsigned both = traitsBeyond(model[first].guard, model[second].guard) &
                  traitsBeyond(model[second].guard, model[first].guard);
  return isOrPrecedes(first, second) && (both & ByBlock) == 0 &&
         ((both & ByThreadIndex) == 0 || hasBarrierBetween(first, second));
}

bool SignalWords::isGatedBy(EventId read, EventId event) {
  auto [entry, isNew] = gates.try_emplace({read, event}, false);
  const Signal *signal = signals.find(read);
  if (!isNew || !signal || !precedes(read, event) || !signals.gate(*signal, event))
    return entry->second;
  if (!signal->waits() || model.graph.loops[signal->waitLoop].events.contains(event))
    return entry->second = true;
  // A wait holds up only those who run it, and their block at its next barrier.
  unsigned skipsBy = traitsBeyond(model.graph.loops[signal->waitLoop].guard, model[event].guard);
  return entry->second = (skipsBy & ByBlock) == 0 &&
                         ((skipsBy & ByThreadIndex) == 0 || hasBarrierBetween(read, event));
}

} // namespace fencelint
