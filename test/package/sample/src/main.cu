#include "tally.cuh"

__device__ unsigned bins[BIN_COUNT];

__global__ void count() {
  tally(bins, threadIdx.x);
  __threadfence();
}

int main() {
  count<<<1, 64>>>();
  return cudaDeviceSynchronize();
}
