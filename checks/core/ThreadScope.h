// The sets of threads that an atomic, a fence or a barrier can span.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace fencelint::inline core {

/// Each holds those before it. Only a barrier has a warp's scope.
enum class ThreadScope : unsigned { Warp, Block, Cluster, Device, System };

/// The library's word for the narrowest of its scopes that holds this one.
inline llvm::StringRef scopeName(ThreadScope scope) {
  constexpr llvm::StringRef names[] = {"block", "block", "cluster", "device", "system"};
  return names[static_cast<unsigned>(scope)];
}

inline std::optional<ThreadScope> parseScope(llvm::StringRef name) {
  using enum ThreadScope;
  for (ThreadScope scope : {Block, Cluster, Device, System})
    if (scopeName(scope) == name)
      return scope;
  return std::nullopt;
}

} // namespace fencelint::inline core
