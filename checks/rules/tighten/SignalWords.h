// Who reads and writes each word that is accessed atomically, and in what roles.

#pragma once

#include "checks/handoff/Signals.h"

#include "llvm/ADT/BitVector.h"

namespace fencelint::tighten {

/// A fence, or an access with an order of its own.
inline bool isOrderingPoint(const Event &event) { return event.acquires || event.releases; }

/// Whether a change to an event's order could show in the accesses around it.
inline bool mayBeTightened(const Event &event) {
  return isOrderingPoint(event) || event.isIdleUpdate || event.rmw == RmwKind::Exchange;
}

/// The strong accesses of a graph's device code, and who meets whom at each word.
class SignalWords {
public:
  /// `discarded` are the read-modify-writes whose result the program does not look at.
  SignalWords(analysis::AnalysisContext &context, handoff::Signals &signals,
              llvm::DenseSet<EventId> discarded);

  llvm::ArrayRef<EventId> accesses() const { return strong; }
  llvm::ArrayRef<EventId> points() const { return orderingPoints; }

  /// Whether some path leads from one event to the other, perhaps by way of a barrier.
  bool precedes(EventId first, EventId second);
  bool isOrPrecedes(EventId first, EventId second) {
    return first == second || precedes(first, second);
  }

  llvm::ArrayRef<EventId> partners(EventId access) { return aliases[access]; }
  /// Those among the partners whose value the program looks at.
  std::vector<EventId> readersOf(EventId access);
  std::vector<EventId> writersOf(EventId access);

  bool isObserved(EventId access) const {
    return context[access].reads && !discarded.contains(access);
  }
  /// Whether an access reads a value through which it could acquire anything that matters.
  bool receives(EventId access);
  /// An update whose result is unused, and whose place among its like changes nothing.
  bool isTally(EventId access) const;
  /// A try, in a loop, to take a lock. Like `try_lock` it may as well fail for no reason.
  bool isLockAttempt(EventId access);
  /// The write with which a lock's holder frees it.
  bool isUnlock(EventId access);
  /// Whether the order of a write among the others to its word tells nobody anything.
  bool isUncontested(EventId write);
  /// An exchange that could be a store.
  bool actsAsStore(EventId access);
  /// Whether the word is a sequence lock's: data is read between two looks at it, and races on
  /// purpose.
  bool isVersion(EventId access) const { return versions.contains(access); }
  /// Whether the two touch one word, the same for every thread at every time.
  bool isSameWord(EventId a, EventId b);
  /// Whether it is so on every path.
  bool isInShared(EventId access);
  /// Whether the host or another GPU may take part, or a scope leaves out some of the threads.
  bool reachesBeyondSight(EventId access);
  /// Whether an event runs only after a read, and depends on its value.
  bool isGatedBy(EventId read, EventId event);
  /// Like `isOrPrecedes`, but not if the two may belong to different threads' parts of a kernel.
  bool leadsTo(EventId first, EventId second);
  bool hasBarrierBetween(EventId first, EventId second);

  analysis::AnalysisContext &context;
  handoff::Signals &signals;

private:
  /// Whether a barrier between two events joins the threads of the one to those of the other.
  bool meetAtBarrier(EventId first, EventId second);
  void noteVersions(TermId condition);
  /// The traits of the conditions that one guard has and another lacks.
  unsigned traitsBeyond(TermId guard, TermId other);

  llvm::DenseSet<EventId> discarded;
  llvm::DenseSet<EventId> versions;
  std::vector<EventId> strong;
  std::vector<EventId> orderingPoints;
  std::vector<EventId> barriers;
  std::map<EventId, std::vector<EventId>> aliases;
  std::map<EventId, llvm::BitVector> successors; ///< Numbered from the entry point's first event.
  llvm::DenseMap<std::pair<EventId, EventId>, bool> gates;
  llvm::DenseMap<TermId, bool> sharedAddresses;
};

} // namespace fencelint::tighten
