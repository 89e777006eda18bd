// Judges whether a chain of signals orders every thread at one end with every thread at the other.

#pragma once

#include "checks/rules/ordering/Parties.h"
#include "checks/rules/ordering/Payloads.h"

namespace fencelint::ordering {

enum class Coverage {
  Whole,   ///< It does, whatever other chains do.
  Taken,   ///< It does if a block's signal is the right one, which makes up for no other chain.
  Idle,    ///< No thread passes the news along it.
  Partial, ///< It may not, though another chain between the same accesses may.
  Broken,
};

class Passages {
public:
  Passages(Search &search, Links &links, Payloads &payloads, const Diagnosis &diagnosis)
      : search(search), context(search.context), links(links), payloads(payloads),
        parties(search, diagnosis) {}

  Coverage judge(EventId before, llvm::ArrayRef<Link> chain, EventId after);
  /// Whether code that is not followed may leave a part of a hand-off unordered. It may also be the
  /// other end of any data on the far side.
  bool mayHideData(EventId signal, handoff::Side side, EventId peer);

  /// Whether the host may hand over data that is not seen, with no fence.
  bool mayHideHostData(EventId signal, handoff::Side side, EventId peer);
  bool isOrdered(EventId payload, EventId signal, handoff::Side side) {
    return endOf(payload, signal, side).isOrdered();
  }

  Party partyOf(EventId payload, EventId signal, handoff::Side side) {
    return endOf(payload, signal, side).party;
  }

  /// Drops what was worked out, which a spent budget may have cut short.
  void forget();

private:
  /// Code that is not followed, and that may touch data beside a signal.
  enum class UnseenData {
    None,
    Ordered,
    /// Other threads run it with no barrier between, or it is a copy that goes on by itself, or a
    /// texture, whose cache no fence refreshes.
    Unordered,
  };

  const End &endOf(EventId payload, EventId signal, handoff::Side side);
  UnseenData unseenDataBeyond(EventId signal, handoff::Side side);
  bool needsNoProof(const Passage &passage);
  bool followsCount(EventId payload, EventId write);

  Search &search;
  analysis::AnalysisContext &context;
  Links &links;
  Payloads &payloads;
  Parties parties;
  std::map<std::pair<EventId, handoff::Side>, UnseenData> unseenData;
};

} // namespace fencelint::ordering
