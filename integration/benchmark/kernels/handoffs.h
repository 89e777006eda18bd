// What the kernels in handoffs.cu share with the program that launches them.

#pragma once

constexpr unsigned blockSize = 256;
constexpr unsigned valuesPerThread = 8; ///< In the chained scan.

struct Summary {
  unsigned count, sum, largest;
};

struct Task {
  unsigned index, value;
};

/// The work that a task stands for.
__host__ __device__ inline unsigned scramble(unsigned value) {
  for (unsigned round = 0; round < 32; ++round)
    value = (value ^ value >> 15) * 2654435761U + round;
  return value;
}
