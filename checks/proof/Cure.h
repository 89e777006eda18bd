#pragma once

namespace fencelint {

/// What the model says of a repair.
enum class Cure {
  Proven,   ///< The bad outcome is reachable without it, and not with it.
  StillBad, ///< It is reachable even with it.
  NeverBad, ///< None was found without it.
  TooLarge,
};

} // namespace fencelint
