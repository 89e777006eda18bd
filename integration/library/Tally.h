// One __host__ __device__ function, compiled by nvcc and called from both sides.
#pragma once

namespace fencelint::integration {

struct Tally {
  unsigned lock, underLock;
  float largest;
  unsigned short count;
  unsigned char wrapped;
};

/// Counts `value` in each field, on the calling thread.
void countOnCpu(Tally &tally, unsigned value);

/// Starts counting 0 to `values - 1`, a block for each. `tally` is in device memory.
void countOnGpu(Tally *tally, unsigned values);

} // namespace fencelint::integration
