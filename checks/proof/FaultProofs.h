#pragma once

#include "checks/proof/Cure.h"
#include "checks/proof/Reduction.h"
#include "checks/protocols/Paths.h"
#include "checks/protocols/Searches.h"

namespace fencelint {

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
  FaultProofs(EventGraph &graph, const Diagnosis &diagnosis)
      : search(graph), model(search.model), diagnosis(diagnosis) {}

  /// Whether an amendment makes the fault's bad outcome unreachable. Not for a wrong retry.
  Cure judge(const Fault &fault, const Amendment &amendment);

  /// Empty if the model finds none.
  std::vector<TraceStep> badExecution(const Fault &fault);

private:
  /// One for each payload that the fault names.
  std::vector<Scenario> scenariosOf(const Fault &fault, const Amendment &amendment);
  std::optional<Scenario> handOff(const Fault &fault, EventId payload, const Amendment &amendment);
  Scenario race(const Fault &fault, const Amendment &amendment);
  ThreadScope spanOf(const Fault &fault, Side side);
  void excuseOtherFaults(const Fault &fault, Scenario &scenario);
  Cure judgeHandOff(const Fault &fault, Scenario scenario);

  Search search;
  Model &model;
  const Diagnosis &diagnosis;
};

/// The side of its hand-off on which a fault of order lies.
Side sideOf(const Fault &fault, const EventGraph &graph);

} // namespace fencelint
