#pragma once

#include "checks/ordering/Sources.h"
#include "checks/tighten/Slack.h"

namespace fencelint {

/// A fence or an atomic in the user's text, and what all its copies in the graph need.
struct WrittenCall {
  Position at;
  std::vector<EventId> copies;
  Need need;
};

inline llvm::StringRef orderName(const Need &need) {
  if (need.acquires)
    return need.releases ? "acq_rel" : "acquire";
  return need.releases ? "release" : "relaxed";
}

/// Completes the sentence "kept: ...".
llvm::StringRef explain(Doubt doubt);

/// The warnings for the calls to libcu++ that leave out their order or their scope.
std::vector<Finding> findDefaultOrders(llvm::ArrayRef<WrittenCall> calls, const EventGraph &graph,
                                       Sources &sources);

} // namespace fencelint
