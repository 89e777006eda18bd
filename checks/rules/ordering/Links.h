// Follows a signal from thread to thread.

#pragma once

#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {

/// A write, and a read of it that decides what its thread does next.
struct Link {
  EventId write;
  EventId read;
  int inner = -1; ///< The index of the next link on the way to the fault's own.

  EventId endOn(handoff::Side side) const { return side == handoff::Side::Release ? write : read; }
};

/// A warning needs a witness, so the checks may be silent about a link that only may carry data. A
/// repair has to be whole, and a fence too many does no harm, so here that is enough.
class Links {
public:
  explicit Links(Search &search);

  /// Those that have an access as their end on one side.
  std::vector<Link> through(EventId access, handoff::Side side);
  /// A link itself, then those that lead up to it, or on from it.
  std::vector<Link> beyond(Link own, handoff::Side side);
  /// The links from one that leads up to the fault's own, to one that leads on from it.
  static std::vector<Link> chainOf(const Link &first, llvm::ArrayRef<Link> earlier,
                                   const Link &last, llvm::ArrayRef<Link> later);

  /// Unlike a warning's, it counts a load of any word as a way round a wait.
  handoff::Gate gateOf(EventId read, EventId event);
  /// Whether `opens` holds for a write, or for an update that carries its release on.
  bool opensInSequence(EventId write, llvm::function_ref<bool(EventId)> opens);
  /// The wait that a read's value can save its thread.
  std::optional<EventId> waitSavedBy(EventId read) const;

private:
  struct Shortcut {
    EventId wait;
    TermId condition;
  };

  /// Whether a read helps to end a loop, whose count of rounds may then decide all that follows.
  bool endsLoop(EventId read);
  /// Whether an event goes by a load of what a thread stored on account of a read.
  bool goesByEcho(EventId event, EventId read);

  Search &search;
  analysis::AnalysisContext &context;
  std::map<EventId, Shortcut> shortcuts;       ///< By the signal's read.
  std::map<EventId, std::set<EventId>> echoes; ///< Such loads, likewise.
  std::map<std::pair<EventId, handoff::Side>, std::vector<Link>> known;
};

} // namespace fencelint::ordering
