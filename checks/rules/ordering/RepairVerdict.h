// The memory model's answer about a repair.

#pragma once

namespace fencelint::ordering {

/// What the model says of a repair.
enum class RepairVerdict {
  Proven,   ///< The bad outcome is reachable without it, and not with it.
  StillBad, ///< It is reachable even with it.
  NeverBad, ///< None was found without it.
  TooLarge,
};

} // namespace fencelint::ordering
