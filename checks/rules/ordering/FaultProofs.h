// Shows a fault, and the effect of its repair, under the PTX memory model.

#pragma once

#include "checks/handoff/Paths.h"
#include "checks/handoff/Routes.h"
#include "checks/rules/ordering/RepairVerdict.h"
#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {

/// One step of a bad execution.
struct TraceStep {
  bool isSecondSide;
  std::optional<EventId> event; ///< Nothing if the code is not in sight.
  std::string what;
};

struct Scenario;

/// Puts a diagnosis's faults before the PTX model.
class FaultProofs {
public:
  FaultProofs(Search &search, const Diagnosis &diagnosis)
      : search(search), context(search.context), diagnosis(diagnosis) {}

  /// Whether an edit makes the fault's bad outcome unreachable.
  RepairVerdict judge(const Fault &fault, const handoff::GraphEdit &graphEdit);

  /// Empty if the model finds none.
  std::vector<TraceStep> badExecution(const Fault &fault);

private:
  /// One for each payload that the fault names.
  std::vector<Scenario> scenariosOf(const Fault &fault, const handoff::GraphEdit &graphEdit);
  std::optional<Scenario> handOff(const Fault &fault, EventId payload,
                                  const handoff::GraphEdit &graphEdit);
  Scenario race(const Fault &fault, const handoff::GraphEdit &graphEdit);
  ThreadScope spanOf(const Fault &fault, handoff::Side side);
  void excuseOtherFaults(const Fault &fault, Scenario &scenario);
  RepairVerdict judgeHandOff(const Fault &fault, Scenario scenario);

  Search &search;
  analysis::AnalysisContext &context;
  const Diagnosis &diagnosis;
};

} // namespace fencelint::ordering
