// Programs whose atomics only count. Launch them with one thread for each input.

extern "C" __global__ void histogram(const unsigned *inputs, unsigned *bins) {
  __shared__ unsigned blockBins[256];
  for (unsigned bin = threadIdx.x; bin < 256; bin += blockDim.x)
    blockBins[bin] = 0;
  __syncthreads();

  atomicAdd_block(&blockBins[inputs[blockIdx.x * blockDim.x + threadIdx.x] % 256], 1);
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < 256; bin += blockDim.x)
    atomicAdd(bins + bin, blockBins[bin]);
}

extern "C" __global__ void scatter(const unsigned *inputs, float *sums, unsigned targets) {
  const unsigned input = inputs[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(&sums[input % targets], input / targets % 8);
}

extern "C" __global__ void compaction(const unsigned *inputs, unsigned *kept, unsigned *count) {
  const unsigned input = inputs[blockIdx.x * blockDim.x + threadIdx.x];
  if (input % 3 == 0)
    kept[atomicAdd(count, 1)] = input;
}

extern "C" __global__ void roundRobin(unsigned *cursor, unsigned *loads, unsigned workers) {
  const unsigned worker = atomicInc(cursor, workers - 1);
  if (worker < workers)
    atomicAdd(&loads[worker], 1);
}
