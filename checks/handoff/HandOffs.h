// Pairs a signal with the data that it hands from one thread to another.

#pragma once

#include "checks/handoff/Roles.h"

namespace fencelint::handoff {

/// One thread touches `before` and then writes the signal; another reads it and touches `after`.
struct HandOff {
  EventId before;
  EventId write;
  const Signal *signal;
  EventId after;
  Gate gate;
  /// If the reader only passes the news on: its write of the word that the others wait for.
  std::optional<EventId> relay;
  analysis::Conflict conflict; ///< Of `before` and `after`.
  bool isInBlock = false;      ///< They meet only within one.
};

/// Which threads a signal joins.
struct Span {
  ThreadScope demanded; ///< Less than this is a fault.
  ThreadScope safe;     ///< What a repair uses: the same, or wider where that is in doubt.
  bool surelyInBlock = false;
};

/// Finds the hand-offs that a given pair of events is half of.
class HandOffs {
public:
  HandOffs(analysis::AnalysisContext &context, Signals &signals);

  /// The accesses that other threads make meanwhile, with no path to or from a signal.
  const std::vector<EventId> &accessesBeside(EventId signal) {
    return roles.accessesBeside(signal);
  }

  /// The signals that can read a write, in order.
  const std::vector<const Signal *> &readersOf(EventId write) { return findReaders(write).all; }
  /// A quick test for that. The lists are made only when a fence is lacking, since with many uses
  /// of one word each is long.
  bool mayHaveReaders(EventId write);
  /// The writes that a signal can read.
  const std::vector<EventId> &writersOf(const Signal &signal);
  /// Drops what may have been worked out with a spent budget.
  void forget();

  std::optional<HandOff> completeFromWriter(EventId before, EventId write);
  /// `after` may also be a write with which the reader passes the news on.
  std::optional<HandOff> completeFromReader(const Signal &signal, EventId after);

  /// A hand-off whose payload an access receives.
  std::optional<HandOff> deliveredTo(EventId after);

  Span spanOf(EventId write, EventId read);
  /// What the rest of a repaired hand-off needs. Only shared memory keeps that to a block.
  ThreadScope possibleSpanOf(EventId write, EventId read);
  /// Whether the code may show that a word joins GPUs, though no launch does.
  bool mayReachPeers(EventId word);
  /// Whether a read takes a word that the same thread goes on to give back.
  bool isLock(EventId read);
  /// Whether the value that a write stores tells where the payload is.
  bool publishes(EventId write, EventId payload);

private:
  struct Readers {
    std::vector<const Signal *> all;
    /// Those that can gate an access without flowing into its guard or its address.
    std::vector<const Signal *> waiting;
  };

  std::optional<HandOff> link(EventId before, EventId write, const Signal &signal, EventId after);
  std::vector<std::pair<EventId, const Signal *>> relaysOf(const Signal &signal);
  bool isOrderedWith(EventId signal, EventId event, analysis::Direction direction);
  bool isGridBarrier(const Signal &wait, EventId except);
  bool mayRunTogether(EventId write, EventId read);
  bool canRead(const Signal &signal, EventId write);
  const std::vector<const Signal *> &signalsBeside(EventId write);
  const Readers &findReaders(EventId write);
  bool mayCarry(EventId payload, EventId write, EventId read);
  llvm::ArrayRef<EventId> rivalsOf(EventId access, EventId signal);
  bool needsOrder(const HandOff &handOff);
  bool changesHands(HandOff &handOff);
  bool isCallersOwn(const analysis::Location &payload, EventId word);
  bool belongsToOuterTicket(const HandOff &handOff);
  bool suitsGate(const HandOff &handOff);
  bool suitsTicket(const HandOff &handOff);
  bool isSynchronisationWord(EventId access);

  // Spans.cpp
  bool sharesKey(EventId write, EventId read);
  bool showsSystemScope(EventId signal, analysis::Direction outwards);
  llvm::SmallVector<TermId> tableEntriesOf(EventId access);
  bool isForUnseenCallers(EventId access);

  // Locks.cpp
  const std::vector<EventId> &locksHeldAt(EventId event);
  bool belongsToLock(const HandOff &handOff);

  analysis::AnalysisContext &context;
  Signals &signals;
  Roles roles;
  std::map<EventId, std::vector<EventId>> writers;
  std::map<EventId, Readers> readers;
  std::map<std::pair<unsigned, unsigned>, bool> together; ///< By entry points.
  std::map<EventId, std::vector<EventId>> locksHeld;
  std::set<unsigned> withSystemFence; ///< Entry points.
  bool hasSystemScope = false;
  std::map<std::pair<EventId, analysis::Direction>, bool> systemWide;
  std::map<const EventId *, std::vector<const Signal *>> signalsAmong; ///< By list of aliases.
  /// Kernels run one after another, unless one waits for what only the other writes. These do.
  std::set<EventId> openWaits;
  std::map<analysis::Sharing::Key, std::vector<const Signal *>> openWaitsByKey;
  std::map<EventId, std::vector<std::pair<EventId, const Signal *>>> relays;
  std::map<std::pair<EventId, analysis::Direction>, analysis::Flow::Search> searches;
};

} // namespace fencelint::handoff
