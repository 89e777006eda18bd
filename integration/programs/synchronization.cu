// Programs in which threads hand data to each other. Every wait gives up in the end and sets
// `*stalled`, so that a fault fails a test instead of hanging the GPU.

constexpr unsigned patience = 1 << 22;

extern "C" __global__ void lastBlockReduction(const unsigned *inputs, unsigned *partials,
                                              unsigned *tickets, unsigned *total) {
  __shared__ unsigned blockSum;
  if (threadIdx.x == 0)
    blockSum = 0;
  __syncthreads();
  atomicAdd(&blockSum, inputs[blockIdx.x * blockDim.x + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x != 0)
    return;

  partials[blockIdx.x] = blockSum;
  __threadfence();
  if (atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1) {
    __threadfence();
    unsigned sum = 0;
    for (unsigned block = 0; block < gridDim.x; ++block)
      sum += partials[block];
    *total = sum;
  }
}

extern "C" __global__ void spinLock(const unsigned *inputs, unsigned *lock, unsigned *total,
                                    unsigned *stalled) {
  for (unsigned attempt = 0; attempt < patience; ++attempt) {
    if (atomicCAS(lock, 0, 1) == 0) {
      __threadfence();
      *total += inputs[blockIdx.x * blockDim.x + threadIdx.x];
      __threadfence();
      atomicExch(lock, 0);
      return;
    }
  }
  atomicOr(stalled, 1);
}

__device__ void waitForGrid(unsigned *arrivals, unsigned goal, unsigned *stalled) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrivals, 1);
    unsigned attempt = 0;
    while (atomicAdd(arrivals, 0) < goal && atomicOr(stalled, ++attempt == patience) == 0) {
    }
    __threadfence();
  }
  __syncthreads();
}

// In each round every cell absorbs a cell of the next block. All blocks must fit on the GPU at
// once.
extern "C" __global__ void gridBarrier(unsigned *cells, unsigned rounds, unsigned *arrivals,
                                       unsigned *stalled) {
  const unsigned own = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned other = (own + blockDim.x + 1) % (gridDim.x * blockDim.x);
  for (unsigned round = 0; round < rounds; ++round) {
    const unsigned next = 2 * cells[own] + cells[other];
    waitForGrid(arrivals, (2 * round + 1) * gridDim.x, stalled);
    cells[own] = next;
    waitForGrid(arrivals, (2 * round + 2) * gridDim.x, stalled);
  }
}

// Counts each key, with open addressing. The key 0 marks a free slot.
extern "C" __global__ void hashInsert(const unsigned *inputs, unsigned *keys, unsigned *counts,
                                      unsigned slots) {
  const unsigned key = inputs[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned probe = 0; probe < slots; ++probe) {
    const unsigned slot = (key / 4 + probe) % slots;
    const unsigned owner = atomicCAS(&keys[slot], 0, key);
    if (owner == 0 || owner == key) {
      atomicAdd(&counts[slot], 1);
      return;
    }
  }
}

// Every thread pushes one item and then pops one. All blocks must fit on the GPU at once.
extern "C" __global__ void workQueue(const unsigned *inputs, unsigned *items, unsigned *filled,
                                     unsigned *ends, unsigned *outputs, unsigned *stalled) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned tail = atomicAdd(&ends[0], 1);
  items[tail] = inputs[thread];
  __threadfence();
  atomicExch(&filled[tail], 1);

  // Popping from the far end of each group of 128 makes most items come from another warp.
  const unsigned head = atomicAdd(&ends[1], 1) ^ 127;
  for (unsigned attempt = 0; attempt < patience; ++attempt) {
    if (atomicOr(&filled[head], 0) != 0) {
      __threadfence();
      outputs[thread] = items[head];
      return;
    }
  }
  atomicOr(stalled, 1);
}
