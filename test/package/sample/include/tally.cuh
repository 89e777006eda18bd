#pragma once

template <class Count> __device__ void tally(Count *bins, unsigned value) {
  atomicAdd(&bins[value % BIN_COUNT], Count(1));
}
