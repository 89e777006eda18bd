// The memory orders of C++, as the library offers them.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace fencelint::inline core {

enum class MemoryOrder : unsigned { Relaxed, Acquire, Release, AcqRel, SeqCst };

/// The weakest order that does what is asked.
inline MemoryOrder orderThat(bool acquires, bool releases) {
  if (acquires)
    return releases ? MemoryOrder::AcqRel : MemoryOrder::Acquire;
  return releases ? MemoryOrder::Release : MemoryOrder::Relaxed;
}

/// The word for it in the library and in C++.
inline llvm::StringRef orderName(MemoryOrder order) {
  constexpr llvm::StringRef names[] = {"relaxed", "acquire", "release", "acq_rel", "seq_cst"};
  return names[static_cast<unsigned>(order)];
}

inline std::optional<MemoryOrder> parseOrder(llvm::StringRef name) {
  using enum MemoryOrder;
  for (MemoryOrder order : {Relaxed, Acquire, Release, AcqRel, SeqCst})
    if (orderName(order) == name)
      return order;
  return std::nullopt;
}

} // namespace fencelint::inline core
