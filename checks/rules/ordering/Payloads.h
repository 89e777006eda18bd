// Finds all the data that a signal may hand over.

#pragma once

#include "checks/rules/ordering/Links.h"

namespace fencelint::ordering {

class Payloads {
public:
  Payloads(Search &search, Links &links, const Diagnosis &diagnosis);

  /// Whether an event is an access to data, and not to a signal's word.
  bool isData(EventId access, EventId signal);
  /// The accesses to data before a write, or those that depend on a read. The nearest come first.
  const std::vector<EventId> &beyond(EventId signal, handoff::Side side);
  /// The code there that is not followed, which may touch any data.
  const std::vector<EventId> &unseenBeyond(EventId signal, handoff::Side side);
  /// Whether two of them may conflict, at the ends of a chain that starts with a link.
  bool mayMeet(EventId before, EventId after, const Link &first);
  /// The accesses by other blocks that may race with one, unless a hand-off orders the two.
  const std::vector<EventId> &rivalsOf(EventId access);
  /// Whether the threads that run a signal may stand for others of their block, which touch data
  /// meanwhile and never come to it.
  bool mayStandFor(EventId signal, handoff::Side side, EventId access);
  /// Whether an atomic has no warning, though a thread beyond its scope may update its place.
  bool isTooNarrow(EventId access);

  /// Whether a warning is about the access itself, such as its scope.
  bool hasFaultOfItsOwn(EventId access) const { return weakAccesses.contains(access); }
  bool isOrBecomesStrong(EventId access) const {
    return context[access].isStrong() || hasFaultOfItsOwn(access);
  }

  /// Drops what was worked out, which a spent budget may have cut short.
  void forget();

private:
  std::vector<EventId> eventsBeyond(EventId signal, handoff::Side side,
                                    llvm::function_ref<bool(EventId)> counts);

  Search &search;
  analysis::AnalysisContext &context;
  Links &links;
  std::set<EventId> weakAccesses;
  std::map<std::pair<EventId, handoff::Side>, std::vector<EventId>> data, unseen;
  std::map<EventId, std::vector<EventId>> rivals;
};

} // namespace fencelint::ordering
