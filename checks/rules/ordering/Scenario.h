// Asks the memory model whether one kind of harm can come about.

#pragma once

#include "checks/handoff/HandOffSlice.h"
#include "checks/rules/ordering/FaultProofs.h"

namespace fencelint::ordering {

/// A small program in which a fault can show, without and with its repair.
struct Scenario {
  enum class Harm {
    StalePayload, ///< The reader sees the signal, yet its access comes before the writer's.
    LostUpdate,   ///< Each side updates the word, and neither sees the other.
    StaleWord,    ///< The reader sees the word's new value, and then its old one.
  };

  Harm harm;
  handoff::HandOffSlice original;
  handoff::HandOffSlice amended;
};

enum class Reach { Reachable, Unreachable, TooLarge };

Reach reachOf(analysis::AnalysisContext &context, const handoff::HandOffSlice &slice,
              Scenario::Harm harm);

/// The steps of an execution that does the harm; empty if there is none.
std::vector<TraceStep> traceOf(analysis::AnalysisContext &context,
                               const handoff::HandOffSlice &slice, Scenario::Harm harm);

} // namespace fencelint::ordering
