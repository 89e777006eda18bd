// The messages and notes of the ordering checks.

#pragma once

#include "checks/rules/ordering/Faults.h"
#include "checks/rules/ordering/RepairVerdict.h"

#include "llvm/ADT/StringRef.h"

namespace fencelint::ordering {

/// What a fault's warning says.
struct Wording {
  llvm::StringRef check;
  std::string message;
  std::vector<std::pair<EventId, std::string>> evidence;
  std::string advice;
};

Wording word(const Fault &fault, const EventGraph &graph);

/// The note on a repair that the model did not bear out.
llvm::StringRef whyWithheld(RepairVerdict verdict);

llvm::StringRef barrierName(ThreadScope scope);

} // namespace fencelint::ordering
