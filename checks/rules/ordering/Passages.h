// Judges whether a chain of signals orders every thread at one end with every thread at the other.

#pragma once

#include "checks/rules/ordering/BlockRaces.h"
#include "checks/rules/ordering/OwnBlock.h"
#include "checks/rules/ordering/Payloads.h"

namespace fencelint::ordering {

enum class Coverage {
  Whole,    ///< It does, whatever other chains do.
  Taken,    ///< It does for the threads that take it, which makes up for no other chain.
  Needless, ///< The two accesses are no hand-off in this direction.
  Idle,     ///< No thread passes the news along it.
  Partial,  ///< It may not, though another chain between the same accesses may.
  Broken,
};

class Passages {
public:
  Passages(Search &search, Links &links, Payloads &payloads, const Diagnosis &diagnosis)
      : search(search), context(search.context), links(links), payloads(payloads),
        parties(search, diagnosis) {}

  Coverage judge(EventId before, llvm::ArrayRef<Link> chain, EventId after);
  /// Whether code that is not followed may touch data that no fence beside a signal orders: other
  /// threads run it with no barrier between, or it is a copy that goes on by itself, or a texture.
  bool mayHideData(EventId signal, handoff::Side side);

  /// Whether the host may hand over data that is not seen, with no fence.
  bool mayHideHostData(EventId signal, handoff::Side side, EventId peer, bool getsFence);
  bool isOrdered(EventId payload, EventId signal, handoff::Side side) {
    return endOf(payload, signal, side).isOrdered();
  }

  bool signalsAsOne(EventId payload, EventId write) {
    return parties.actsAsOne(parties.writer(payload, write));
  }

  Way wayOf(EventId before, const Link &link, EventId after);

  const std::vector<BlockRace> &blockRacesIn(unsigned entry);
  /// A barrier, a fence or a signal of a kernel whose threads cannot be counted on.
  std::optional<EventId> obstacleIn(unsigned entry);

  /// Drops what was worked out, which a spent budget may have cut short.
  void forget();

private:
  const End &endOf(EventId payload, EventId signal, handoff::Side side);
  bool servesEveryReader(const Passage &passage);
  bool needsNoProof(const Passage &passage);

  Search &search;
  analysis::AnalysisContext &context;
  Links &links;
  Payloads &payloads;
  Parties parties;
  std::map<std::pair<EventId, handoff::Side>, bool> hidesData;
  std::map<unsigned, std::vector<BlockRace>> blockRaces; ///< By entry point.
  std::map<unsigned, std::optional<EventId>> obstacles;  ///< Likewise.
};

} // namespace fencelint::ordering
