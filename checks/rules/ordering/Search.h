// What the ordering checks search with, and where they leave their faults.

#pragma once

#include "checks/core/CheckTable.h"
#include "checks/handoff/HandOffs.h"
#include "checks/rules/ordering/Fault.h"

namespace fencelint::ordering {

/// The worst that is wrong on one side of a signal. The faults have no kind yet.
struct SideFaults {
  std::optional<Fault> missing;
  std::optional<Fault> narrow; ///< There are fences, but their scope is too small.
  std::optional<Fault> doubtful;
};

class Search {
public:
  explicit Search(analysis::AnalysisContext &context)
      : context(context), signals(context), handOffs(context, signals) {}

  /// Runs every ordering check on every access of device code, and on the host's to memory that it
  /// shares.
  Diagnosis diagnose();

  void report(const FaultKind &kind, std::optional<Fault> fault);

  /// Finds nothing if the access is no signal on that side.
  const SideFaults &judge(EventId access, handoff::Side side);
  /// The wait for which an ordinary store is the signal, if there is one.
  const handoff::Signal *waitFor(EventId store);
  /// The accesses that may alias one while its kernel runs.
  std::vector<EventId> aliasesAtOnce(EventId access, analysis::Among among = analysis::Among::All);
  /// The least scope that holds all who may use a word.
  ThreadScope widestSpan(EventId word);

  analysis::AnalysisContext &context;
  handoff::Signals signals;
  handoff::HandOffs handOffs;

private:
  std::vector<Fault> faults;
  std::map<std::pair<EventId, handoff::Side>, SideFaults> sides;
};

// Each check's file defines its `examine`, which reports the faults at one access.
#define FENCELINT_ROW(id, name, on)                                                                \
  namespace id {                                                                                   \
  void examine(Search &search, EventId access);                                                    \
  }
FENCELINT_ORDERING_CHECKS(FENCELINT_ROW)
#undef FENCELINT_ROW

} // namespace fencelint::ordering
