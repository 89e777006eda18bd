#pragma once

#include "checks/proof/Cure.h"
#include "checks/protocols/Faults.h"

#include "llvm/ADT/StringRef.h"

namespace fencelint {

/// What a fault's warning says.
struct Wording {
  llvm::StringRef check;
  std::string message;
  std::vector<std::pair<EventId, std::string>> evidence;
  std::string advice;
};

Wording word(const Fault &fault, const EventGraph &graph);

/// The note on a repair that the model did not bear out.
llvm::StringRef whyWithheld(Cure cure);

/// The library's word for a scope.
llvm::StringRef scopeName(ThreadScope scope);
llvm::StringRef barrierName(ThreadScope scope);

} // namespace fencelint
