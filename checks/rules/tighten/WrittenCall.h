// A fence or an atomic as it is written once, however often it is inlined.

#pragma once

#include "checks/edit/EventLocator.h"
#include "checks/rules/tighten/TighteningAnalysis.h"

namespace fencelint::tighten {

/// A fence or an atomic in the user's text, and what all its copies in the graph need.
struct WrittenCall {
  Position at;
  std::vector<EventId> copies;
  RequiredOrdering need;
};

/// Completes the sentence "kept: ...".
llvm::StringRef explain(KeepReason keepReason);

/// The warnings for the calls to libcu++ that leave out their order or their scope.
std::vector<Finding> findDefaultOrders(llvm::ArrayRef<WrittenCall> calls, const EventGraph &graph,
                                       edit::EventLocator &locator);

} // namespace fencelint::tighten
