#pragma once

#include "checks/proof/FaultProofs.h"
#include "checks/proof/Sketch.h"

namespace fencelint {

/// A small program in which a fault can show, without and with its repair.
struct Scenario {
  enum class Harm {
    StalePayload, ///< The reader sees the signal, yet its access comes before the writer's.
    LostUpdate,   ///< Each side updates the word, and neither sees the other.
    StaleWord,    ///< The reader sees the word's new value, and then its old one.
  };

  Harm harm;
  Sketch original;
  Sketch amended;
};

enum class Reach { Reachable, Unreachable, TooLarge };

Reach reachOf(Model &model, const Sketch &sketch, Scenario::Harm harm);

/// The steps of an execution that does the harm; empty if there is none.
std::vector<TraceStep> traceOf(Model &model, const Sketch &sketch, Scenario::Harm harm);

} // namespace fencelint
