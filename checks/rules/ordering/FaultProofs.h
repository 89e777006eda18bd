// Shows a fault, and the effect of its repair, under the PTX memory model.

#pragma once

#include "checks/handoff/Paths.h"
#include "checks/handoff/Reduction.h"
#include "checks/rules/ordering/RepairVerdict.h"
#include "checks/rules/ordering/Searches.h"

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
  FaultProofs(analysis::AnalysisContext &context, const Diagnosis &diagnosis)
      : search(context), context(context), diagnosis(diagnosis) {}

  /// Whether an amendment makes the fault's bad outcome unreachable. Not for a wrong retry.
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

  Search search;
  analysis::AnalysisContext &context;
  const Diagnosis &diagnosis;
};

/// The side of its hand-off on which a fault of order lies.
handoff::Side sideOf(const Fault &fault, const EventGraph &graph);

} // namespace fencelint::ordering
