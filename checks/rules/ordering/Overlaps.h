// Finds what may touch the same bytes as an event of one entry point, on any hint.

#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace fencelint::ordering {

/// Besides aliases, that is code that is not followed, a pointer from memory, a field of another
/// type, and an argument that the host takes from the same allocation as another.
class Overlaps {
public:
  Overlaps(analysis::AnalysisContext &context, EventRange events);

  static bool touchesMemory(const Event &event);

  llvm::SmallVector<EventId> of(EventId event);
  /// Whether two events may be to one buffer, with no addresses that could be compared.
  bool mayMeetAnyhow(EventId a, EventId b);

private:
  void findCarvedRoots();
  bool isUntraced(EventId id);

  analysis::AnalysisContext &context;
  EventRange events;
  std::set<TermId> carved;
  std::vector<EventId> untraced;
};

} // namespace fencelint::ordering
