// What a unit that launches a kernel has to tell the unit that defines it.

#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace fencelint::inline core {

struct LaunchSummary {
  struct Argument {
    std::string buffer;   ///< Equal names are one pointer. Empty if it is none, or is not known.
    bool isPeers = false; ///< Another process owns the memory.

    auto operator<=>(const Argument &) const = default;
  };

  std::string kernel;            ///< As the linker names it.
  std::array<int64_t, 3> grid{}; ///< 0 where a size is no constant.
  std::array<int64_t, 3> block{};
  std::vector<Argument> arguments;

  auto operator<=>(const LaunchSummary &) const = default;
};

} // namespace fencelint::inline core
