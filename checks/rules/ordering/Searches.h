// What the ordering checks search with, and where they leave their faults.

#pragma once

#include "checks/handoff/HandOffs.h"
#include "checks/rules/ordering/Faults.h"

namespace fencelint::ordering {

/// Looks for faults at single events.
struct Search {
  explicit Search(analysis::AnalysisContext &context)
      : context(context), signals(context), handOffs(context, signals) {}

  // MissingOrder.cpp
  void checkRelease(EventId write);
  void checkAcquire(const handoff::Signal &signal);
  void checkReadOnly(EventId read);
  ThreadScope widestSpan(EventId word);
  // NarrowScope.cpp
  void checkScope(EventId atomic);
  // PlainAccess.cpp
  void checkPoll(const handoff::Signal &signal);
  void checkPlainWrite(EventId write);
  void checkPlainRead(EventId read);
  // CasLoop.cpp
  void checkRetry(EventId swap);

  analysis::AnalysisContext &context;
  handoff::Signals signals;
  handoff::HandOffs handOffs;
  std::vector<Fault> faults;
};

} // namespace fencelint::ordering
