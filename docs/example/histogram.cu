// Counts values into bins; the last block to finish finds the fullest bin.

constexpr int binCount = 256;

__global__ void fullestBin(const unsigned char *values, int n, unsigned *bins, unsigned *finished,
                           int *fullest) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[values[i]], 1);
  __syncthreads();
  if (threadIdx.x != 0)
    return;

  __threadfence();
  if (atomicInc(finished, gridDim.x - 1) != gridDim.x - 1)
    return;
  __threadfence();

  int best = 0;
  for (int bin = 1; bin < binCount; ++bin)
    best = bins[bin] > bins[best] ? bin : best;
  *fullest = best;
}
