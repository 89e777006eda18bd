#pragma once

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

/// The library's word for a scope.
llvm::StringRef scopeName(ThreadScope scope);
llvm::StringRef barrierName(ThreadScope scope);

} // namespace fencelint
