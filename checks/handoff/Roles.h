// The accesses that other threads of a block make while a leader comes to its signal.

#pragma once

#include "checks/handoff/Signals.h"

namespace fencelint::handoff {

/// Where the thread's index picks roles, the order of their text says nothing: all run at the same
/// time, from one barrier for the whole block to the next.
class Roles {
public:
  Roles(analysis::AnalysisContext &context, const Signals &signals)
      : context(context), signals(signals) {}

  /// Those of threads that have no signals of their own there, so that only a barrier can order
  /// them with this one. Sorted.
  const std::vector<EventId> &accessesBeside(EventId signal);
  /// Drops what may have been worked out with a spent budget.
  void forget() {
    byPhase.clear();
    bySignal.clear();
  }

private:
  EventRange phaseOf(EventId event);
  bool synchronises(EventId event);
  const std::vector<EventId> &eventsOfOthers(EventId signal);

  analysis::AnalysisContext &context;
  const Signals &signals;
  std::map<unsigned, std::vector<EventId>> phaseStarts; ///< By entry point.
  /// By the phase's first event, the threads that are left out, and their guard if they are not
  /// known.
  llvm::DenseMap<std::tuple<EventId, analysis::ThreadSet, TermId>, std::vector<EventId>> byPhase;
  std::map<EventId, std::vector<EventId>> bySignal;
};

} // namespace fencelint::handoff
