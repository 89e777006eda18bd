// The accesses that a signal's thread leaves to others, in another arm of a branch on its index.

#pragma once

#include "checks/handoff/Signals.h"

namespace fencelint::handoff {

/// No path leads from one arm to the other, yet the two run at the same time.
class Roles {
public:
  Roles(analysis::AnalysisContext &context, const Signals &signals)
      : context(context), signals(signals) {}

  /// Those of threads that have no signals of their own there, so that only a barrier can order
  /// them with this one. Sorted.
  const std::vector<EventId> &accessesBeside(EventId signal);

  /// Drops what may have been worked out with a spent budget.
  void forget() {
    byArm.clear();
    bySignal.clear();
  }

private:
  bool synchronises(EventId event);
  const std::vector<EventId> &accessesIn(EventId assume, TermId guard);

  analysis::AnalysisContext &context;
  const Signals &signals;
  std::map<TermId, std::vector<EventId>> assumes; ///< By their condition.
  std::map<EventId, std::vector<EventId>> byArm;  ///< By the event that opens it.
  std::map<EventId, std::vector<EventId>> bySignal;
};

} // namespace fencelint::handoff
