#pragma once

#include "checks/protocols/Faults.h"
#include "checks/protocols/HandOffs.h"

namespace fencelint {

/// Looks for faults at single events.
struct Search {
  explicit Search(EventGraph &graph) : model(graph), signals(model), handOffs(model, signals) {}

  // MissingOrder.cpp
  void checkRelease(EventId write);
  void checkAcquire(const Signal &signal);
  void checkReadOnly(EventId read);
  ThreadScope widestSpan(EventId word);
  // NarrowScope.cpp
  void checkScope(EventId atomic);
  // PlainAccess.cpp
  void checkPoll(const Signal &signal);
  void checkPlainWrite(EventId write);
  void checkPlainRead(EventId read);
  // CasLoop.cpp
  void checkRetry(EventId swap);

  Model model;
  Signals signals;
  HandOffs handOffs;
  std::vector<Fault> faults;
};

} // namespace fencelint
