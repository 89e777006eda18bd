// Which threads a fence beside a signal works for.

#pragma once

#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {

/// Those for whom one run of a signal stands, of the threads that run an access to data.
enum class Party : uint8_t {
  None,   ///< Some thread is not proved to be ordered with any run of it.
  Thread, ///< No thread's index keeps it from running the signal itself.
  Group,  ///< A barrier for part of the block joins each to a leader.
  Block,  ///< A barrier for the whole block stands on every way between the two.
};

/// One side of a hand-off, once it is repaired.
struct End {
  EventId payload;
  EventId signal;
  TermId gate = 0; ///< For a reader: what lets it through to the payload.
  Party party = Party::None;
  /// Nor does anything else keep a party from the signal, or let it by on another's result.
  bool isSure = true;

  bool isOrdered() const { return party != Party::None && isSure; }
};

/// The way from one thread's data to another's.
struct Passage {
  End writer;
  /// The read of the writer's word. It is the reader's, unless other threads pass the news on.
  End hearer;
  End reader;
  llvm::ArrayRef<EventId> writes; ///< All that can let the hearer through.
};

class Parties {
public:
  Parties(Search &search, const Diagnosis &diagnosis);

  const End &writer(EventId payload, EventId write);
  /// `gate` is what lets a thread from the read to the payload.
  const End &reader(EventId payload, EventId read, TermId gate);

  /// Whether each thread that runs an event goes on to a barrier.
  bool comesToBarrier(EventId from, EventId barrier);
  /// A barrier for the whole block that some threads may go round, on their way to another or to
  /// one that a repair adds. From there on, threads meet at different places.
  std::optional<EventId> staggeredBarrierIn(unsigned entry);

  /// Whether a block runs a signal in one thread or as one, and not in several parts.
  bool actsAsOne(const End &end);

  /// Drops what was worked out, which a spent budget may have cut short.
  void forget();

private:
  /// Whether a repair adds a barrier of some scope between the two.
  bool getsBarrier(EventId payload, EventId signal, handoff::Side side, ThreadScope scope);

  bool mayHearTooEarly(const End &reader);
  bool runsBeside(const End &end, handoff::Side side);
  bool passesBlockBarrier(const End &end, handoff::Side side);
  bool mayLeaveGroup(const End &reader);
  bool isJoinedToLeader(const End &end, handoff::Side side);
  bool runsAll(EventId event, EventId others);
  bool isByOneKnownThread(const End &end);

  const analysis::Facts &loopEndsOf(unsigned entry);
  bool meetsConditions(const analysis::Facts &conditions, EventId event,
                       llvm::function_ref<bool(TermId)> isHarmless);
  bool comesToWrite(EventId payload, EventId write);
  bool comesToRead(EventId payload, EventId read);
  TermId wayThrough(const End &reader);
  bool needsWord(const End &reader);
  bool goesByHearsay(const End &reader);

  Search &search;
  analysis::AnalysisContext &context;
  std::map<std::pair<EventId, handoff::Side>, const Fault *>
      unjoined; ///< Its repair adds a barrier.
  std::map<std::pair<EventId, EventId>, End> writers;
  std::map<std::tuple<EventId, EventId, TermId>, End> readers;
  std::map<unsigned, analysis::Facts> loopEnds; ///< By entry point.
};

} // namespace fencelint::ordering
