// What the kernels of litmus.cu share with the tests that judge them.
#pragma once

namespace fencelint::integration {

constexpr unsigned litmusPairs = 32, litmusRounds = 8192;

/// The memory of two threads that run a test together.
struct LitmusPair {
  /// Each has a cache line to itself.
  struct alignas(256) Cell {
    unsigned value;
  } cells[2];
  unsigned arrived;
  bool finished[2];
  /// What each side read in each round.
  unsigned seen[2][litmusRounds];
};

} // namespace fencelint::integration
