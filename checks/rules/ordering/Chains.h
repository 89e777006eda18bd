// Finds what a repair would leave unordered, where data passes through several signals.

#pragma once

#include "checks/rules/ordering/Arrivals.h"

#include "llvm/ADT/SetVector.h"

namespace fencelint::ordering {

/// A warning needs a witness, so the checks may be silent about a link that only may carry data. A
/// repair has to be whole, and a fence too many does no harm, so here that is enough.
class Chains {
public:
  Chains(Search &search, const Diagnosis &diagnosis);

  /// A word, the words that its data also passes through, and those that decide who gets to them.
  struct Protocol {
    llvm::SetVector<EventId> accesses; ///< To those words.
    std::set<unsigned> entries;        ///< Those that synchronise by one.
    std::vector<Fault>
        gaps; ///< The releases and acquires that it lacks, and that no warning names.
    std::set<EventId> payload;
    /// Data for which it is not proved that each thread's access would be ordered.
    std::optional<EventId> leftOut;
    /// It has data or a reader that is not followed.

    bool isIncomplete = false;
    bool hasMixedSizes = false; ///< A link is written at one size and read at another.
    bool isTooLarge = false;
    std::vector<EventId> unexplored; ///< Accesses whose words are yet to be added.
    /// Pairs of accesses that some chain may fail to order, and those that one orders by itself.
    std::set<std::pair<EventId, EventId>> doubtful, proved;
  };
  const Protocol &protocolAt(EventId access);
  /// Whether a barrier stands between the far end of one of a signal's links and its fence, which
  /// then works only with a seq_cst one.
  bool hasUnpairedPeer(const Fault &fault);
  /// Whether a warning is about the access itself, such as its scope.
  bool hasFaultOfItsOwn(EventId access) const { return weakAccesses.contains(access); }

private:
  /// A write, and a read of it that decides what its thread does next.
  struct Link {
    EventId write;
    EventId read;
    int inner = -1; ///< The index of the next link on the way to the fault's own.

    EventId endOn(handoff::Side side) const {
      return side == handoff::Side::Release ? write : read;
    }
  };

  /// A wait that a signal's value can save its thread, and when it does.
  struct Shortcut {
    EventId wait;
    TermId condition;
  };

  /// Code that is not followed, and that may touch data beside a signal.
  enum class UnseenData {
    None,
    Ordered,
    /// Other threads run it with no barrier between, or it is a copy that goes on by itself, or a
    /// texture, whose cache no fence refreshes.
    Unordered,
  };

  /// A warning counts only a load of the wait's own word as a way round it.
  handoff::Gate gateOf(const handoff::Signal &signal, EventId event);
  /// Whether a read helps to end a loop, whose count of rounds may then decide all that follows.
  bool endsLoop(EventId read);
  /// Those that have an access as their end on one side.
  std::vector<Link> linksThrough(EventId access, handoff::Side side);
  void addWord(EventId member, Protocol &protocol);
  void addWaitsAround(EventId read, EventId data, Protocol &protocol);
  UnseenData unseenDataBeyond(EventId signal, handoff::Side side);
  bool isOrdered(EventId event, EventId signal, handoff::Side side);
  bool mayHideData(EventId signal, handoff::Side side, EventId peer);

  void addWaitsBefore(EventId data, Protocol &protocol);
  const End &readerOf(EventId payload, EventId read);
  static std::vector<Link> chainOf(const Link &first, llvm::ArrayRef<Link> earlier,
                                   const Link &last, llvm::ArrayRef<Link> later);
  bool needsNoProof(const Passage &passage);
  void addProof(EventId before, llvm::ArrayRef<Link> chain, EventId after, Protocol &protocol);
  bool followsCount(EventId payload, EventId write);
  bool mayMeet(EventId before, EventId after, const Link &first);
  bool hasUnfollowedReader(const Link &link);
  void addGapsAround(const Link &own, Protocol &protocol);
  std::vector<Link> linksOn(handoff::Side side, Link own);
  const std::vector<EventId> &dataBeyond(EventId signal, handoff::Side side);
  bool mayStandFor(EventId signal, handoff::Side side, EventId access);
  void require(const Link &link, handoff::Side side, EventId other, std::vector<Fault> &gaps);
  void requireRelays(llvm::ArrayRef<Link> chain, Protocol &protocol);

  Search &search;
  analysis::AnalysisContext &context;
  Parties parties;

  std::set<std::pair<EventId, handoff::Side>> reported;
  std::set<EventId> weakAccesses;
  std::map<std::pair<EventId, handoff::Side>, UnseenData> unseenData;
  std::map<EventId, bool> unfollowed;                 ///< By the word's write.
  std::map<EventId, Shortcut> shortcuts;              ///< By the signal's read.
  std::map<std::vector<EventId>, Protocol> protocols; ///< By the accesses to the first word.
  std::map<std::pair<EventId, handoff::Side>, std::vector<EventId>> data;
  std::map<std::pair<EventId, handoff::Side>, std::vector<Link>> through;
};

} // namespace fencelint::ordering
