// Finds what a repair would leave unordered, where data passes through several signals.

#pragma once

#include "checks/analysis/Strangers.h"
#include "checks/rules/ordering/BlockRaces.h"
#include "checks/rules/ordering/Bypasses.h"
#include "checks/rules/ordering/Pairings.h"
#include "checks/rules/ordering/Passages.h"

#include "llvm/ADT/SetVector.h"

namespace fencelint::ordering {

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
    /// The ends of the links that carry data, and what a barrier that is added for one has to part.
    std::map<std::pair<EventId, handoff::Side>, std::vector<BlockRace>> toPart;
    /// Data for which it is not proved that each thread's access would be ordered.
    std::optional<EventId> leftOut;
    /// An access that may race with the data, and that no chain leads to or from.
    std::optional<EventId> stray;
    /// What may be another use of one of its words.
    std::optional<EventId> stranger;
    bool isIncomplete = false;  ///< It has data or a reader that is not followed.
    bool hasMixedSizes = false; ///< A link is written at one size and read at another.
    bool isTooLarge = false;
    std::vector<EventId> unexplored; ///< Accesses whose words are yet to be added.
    /// Pairs of accesses that some chain may fail to order, and those that one orders by itself.
    std::set<std::pair<EventId, EventId>> doubtful, proved;

    /// What lacks a fence on one side of each signal, and all that has been asked about.
    std::map<std::pair<EventId, handoff::Side>, std::set<EventId>> unfenced;
    std::set<std::tuple<EventId, EventId, handoff::Side, ThreadScope>> judged;

    /// Stores by threads that each signal for themselves, which only a reader in sight can show to
    /// be waited for.
    std::set<EventId> unjoined;
    std::set<std::pair<EventId, EventId>> rivals; ///< Pairs that may race.
    std::set<std::pair<EventId, EventId>> linked; ///< Pairs with a chain, in either order.
    /// The single links that are proved to order one access before another.
    std::map<std::pair<EventId, EventId>, std::set<Way>> direct;

    void note(EventId before, EventId after, Coverage coverage);
  };
  const Protocol &protocolAt(EventId access);
  bool hasUnpairedPeer(const Fault &fault) { return pairings.hasUnpairedPeer(fault); }
  bool hasFaultOfItsOwn(EventId access) const { return payloads.hasFaultOfItsOwn(access); }

private:
  void addWord(EventId member, Protocol &protocol);
  void addGapsAround(const Link &own, Protocol &protocol);
  void addData(EventId before, llvm::ArrayRef<Link> chain, EventId after, Protocol &protocol);
  void addCarrier(llvm::ArrayRef<Link> chain, Protocol &protocol);
  void addRivals(const Link &link, handoff::Side side, Protocol &protocol);
  void addHiddenData(const Link &link, handoff::Side side, EventId peer, Protocol &protocol);
  void addEnds(const Link &link, Protocol &protocol);
  bool isOnWord(const BlockRace &race, const Protocol &protocol);
  void addBlockRaces(Protocol &protocol);
  void leaveToBarrier(const BlockRace &race, Protocol &protocol);
  bool isOrderedByChain(const BlockRace &race, const Protocol &protocol);
  void addWaitsAround(EventId read, EventId data, Protocol &protocol);
  void addWaitsBefore(EventId data, Protocol &protocol);
  void requireForNeighbours(const Link &link, Protocol &protocol);
  void requireRelays(llvm::ArrayRef<Link> chain, Protocol &protocol);
  void require(const Link &link, handoff::Side side, EventId other, Protocol &protocol);

  Search &search;
  analysis::AnalysisContext &context;
  Links links;
  Payloads payloads;
  Passages passages;
  Bypasses bypasses;
  Pairings pairings;
  analysis::Strangers strangers;
  std::map<std::vector<EventId>, Protocol> protocols; ///< By the accesses to the first word.
};

} // namespace fencelint::ordering
