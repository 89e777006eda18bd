// Finds where a word's news may travel outside the links that a repair orders.

#pragma once

#include "checks/rules/ordering/Payloads.h"

namespace fencelint::ordering {

/// A link ends in a read that decides what its thread does. A thread may also use a maximum or a
/// count as an index, or just copy the word into another, and so lead to the same data.
class Bypasses {
public:
  Bypasses(Search &search, Links &links, Payloads &payloads)
      : search(search), context(search.context), links(links), payloads(payloads) {}

  /// Whether another read of a word may lead to data that was sent by a write at or before it.
  bool leavesWord(EventId write, EventId sender);
  /// Whether a write may pass on what its thread read of another word, and that word's data.
  bool entersWord(EventId write);
  /// An ordinary load that races with a write, and may save a thread the read on its way to some
  /// data, as in double-checked locking, or a first guess at the word that data is loaded after. No
  /// acquire would make it count.
  std::optional<EventId> racingLook(EventId read, EventId data);

  /// Drops what was worked out, which a spent budget may have cut short.
  void forget() { known.clear(); }

private:
  std::vector<EventId> readersOf(EventId write);
  bool mayBeUsed(EventId read);
  bool isFollowed(EventId read, EventId event);
  bool isLoadedOnSpec(EventId load);
  bool decidesUse(EventId read, EventId load);
  bool flowsInto(EventId read, llvm::ArrayRef<TermId> terms);
  bool touchesData(EventId read, EventId sender, llvm::function_ref<bool(EventId)> counts);
  bool relaysData(std::vector<EventId> relays, EventId sender);
  std::vector<EventId> relaysOf(EventId read);

  Search &search;
  analysis::AnalysisContext &context;
  Links &links;
  Payloads &payloads;
  std::map<std::pair<EventId, EventId>, bool> known; ///< By write and sender.
};

} // namespace fencelint::ordering
