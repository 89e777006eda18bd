// Whether a fence forms a pattern with its signal, or works only through the seq_cst order.

#pragma once

#include "checks/rules/ordering/Links.h"

namespace fencelint::ordering {

class Pairings {
public:
  Pairings(Search &search, Links &links, const Diagnosis &diagnosis);

  /// Whether a warning asks for a fence, or a barrier, on one side of a signal.
  bool getsFence(EventId signal, handoff::Side side) const {
    return unfenced.contains({signal, side});
  }
  bool getsBarrier(EventId signal, handoff::Side side) const {
    return unjoined.contains({signal, side});
  }

  bool hasIdleFence(const Link &link, handoff::Side side, ThreadScope scope);
  /// Whether a barrier stands between the far end of one of a signal's links and its fence, which
  /// then works only with a seq_cst one.
  bool hasUnpairedPeer(const Fault &fault);

  /// Drops what was worked out, which a spent budget may have cut short.
  void forget() { knownFences.clear(); }

private:
  /// The nearest on each way from a signal towards its data.
  struct Fences {
    bool isUnpaired = false; ///< A barrier stands between one and the signal.
    bool areSequential = true;
  };

  Fences fencesBeside(EventId signal, handoff::Side side, ThreadScope scope);

  analysis::AnalysisContext &context;
  Links &links;
  std::set<std::pair<EventId, handoff::Side>> unfenced, unjoined;
  std::map<std::tuple<EventId, handoff::Side, ThreadScope>, Fences> knownFences;
};

} // namespace fencelint::ordering
