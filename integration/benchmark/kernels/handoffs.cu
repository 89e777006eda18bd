// Six correct kernels in the legacy style, which tightening-speed times before and after
// `fencelint migrate --tighten`. Every wait traps in the end, so that a fault cannot hang the GPU.

#include "handoffs.h"

constexpr unsigned patience = 1 << 22;

__device__ void include(Summary &summary, unsigned value) {
  summary.count += 1;
  summary.sum += value;
  summary.largest = max(summary.largest, value);
}

__device__ void lock(unsigned *mutex) {
  for (unsigned tries = 0; atomicCAS(mutex, 0, 1) != 0; ++tries)
    if (tries == patience)
      __trap();
  __threadfence();
}

__device__ void unlock(unsigned *mutex) {
  __threadfence();
  atomicExch(mutex, 0);
}

// Groups values by key, with a lock for each group. One thread for each value.
extern "C" __global__ void globalLocks(const unsigned *values, Summary *groups, unsigned *locks,
                                       unsigned groupCount) {
  const unsigned value = values[blockIdx.x * blockDim.x + threadIdx.x];
  const unsigned group = value % groupCount;
  lock(&locks[group]);
  include(groups[group], value);
  unlock(&locks[group]);
}

// The same for a few groups, of which each block keeps its own copy.
extern "C" __global__ void sharedLocks(const unsigned *values, unsigned count, Summary *results) {
  __shared__ Summary groups[blockSize];
  __shared__ unsigned locks[blockSize];
  groups[threadIdx.x] = {};
  locks[threadIdx.x] = 0;
  __syncthreads();

  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const unsigned value = values[i];
    const unsigned group = value % blockSize;
    bool done = false;
    for (unsigned tries = 0; !done; ++tries) {
      if (tries == patience)
        __trap();
      if (atomicCAS(&locks[group], 0, 1) == 0) {
        __threadfence();
        include(groups[group], value);
        __threadfence();
        atomicExch(&locks[group], 0);
        done = true;
      }
    }
  }
  __syncthreads();
  results[blockIdx.x * blockSize + threadIdx.x] = groups[threadIdx.x];
}

__device__ void syncGrid(unsigned *arrivals, unsigned goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrivals, 1);
    for (unsigned tries = 0; atomicAdd(arrivals, 0) < goal; ++tries)
      if (tries == patience)
        __trap();
    __threadfence();
  }
  __syncthreads();
}

// A three-point stencil on a ring, which alternates between the two halves of `cells`. All blocks
// must fit on the GPU at once.
extern "C" __global__ void gridBarrier(unsigned *cells, unsigned count, unsigned steps,
                                       unsigned *arrivals) {
  for (unsigned step = 0; step < steps; ++step) {
    const unsigned *from = cells + step % 2 * count;
    unsigned *to = cells + (step + 1) % 2 * count;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
      to[i] = from[i == 0 ? count - 1 : i - 1] + from[i] + from[i + 1 == count ? 0 : i + 1];
    syncGrid(arrivals, (step + 1) * gridDim.x);
  }
}

// The sum of `value` over this thread and those before it in the block.
__device__ unsigned scanBlock(unsigned value) {
  __shared__ unsigned warpSums[blockSize / 32];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const unsigned other = __shfl_up_sync(~0U, value, distance);
    if (lane >= distance)
      value += other;
  }
  if (lane == 31)
    warpSums[warp] = value;
  __syncthreads();
  for (unsigned earlier = 0; earlier < warp; ++earlier)
    value += warpSums[earlier];
  __syncthreads();
  return value;
}

// A prefix sum in one pass: each tile waits for the total of those before it.
extern "C" __global__ void chainedScan(const unsigned *values, unsigned *sums, unsigned *nextTile,
                                       unsigned *totals, unsigned *ready) {
  __shared__ unsigned tile, carry;
  if (threadIdx.x == 0)
    tile = atomicAdd(nextTile, 1);
  __syncthreads();

  const unsigned first = (tile * blockSize + threadIdx.x) * valuesPerThread;
  unsigned own[valuesPerThread], ownSum = 0;
  for (unsigned i = 0; i < valuesPerThread; ++i) {
    ownSum += values[first + i];
    own[i] = ownSum;
  }
  const unsigned inTile = scanBlock(ownSum);

  if (threadIdx.x == blockSize - 1) {
    unsigned before = 0;
    if (tile > 0) {
      for (unsigned tries = 0; atomicAdd(&ready[tile - 1], 0) == 0; ++tries)
        if (tries == patience)
          __trap();
      __threadfence();
      before = totals[tile - 1];
    }
    totals[tile] = before + inTile;
    __threadfence();
    atomicExch(&ready[tile], 1);
    carry = before;
  }
  __syncthreads();

  for (unsigned i = 0; i < valuesPerThread; ++i)
    sums[first + i] = carry + inTile - ownSum + own[i];
}

// Even blocks queue a task for each value, and odd blocks carry the tasks out. All blocks must fit
// on the GPU at once.
extern "C" __global__ void workQueue(const unsigned *values, unsigned count, Task *tasks,
                                     unsigned *filled, unsigned *tail, unsigned *head,
                                     unsigned *results) {
  if (blockIdx.x % 2 == 0) {
    const unsigned producers = gridDim.x / 2 * blockDim.x;
    for (unsigned i = blockIdx.x / 2 * blockDim.x + threadIdx.x; i < count; i += producers) {
      const unsigned slot = atomicAdd(tail, 1);
      tasks[slot] = {i, values[i]};
      __threadfence();
      atomicExch(&filled[slot], 1);
    }
    return;
  }
  for (unsigned slot = atomicAdd(head, 1); slot < count; slot = atomicAdd(head, 1)) {
    for (unsigned tries = 0; atomicAdd(&filled[slot], 0) == 0; ++tries)
      if (tries == patience)
        __trap();
    __threadfence();
    const Task task = tasks[slot];
    results[task.index] = scramble(task.value);
  }
}

// Each block sums its share, and the one that finishes last sums the shares.
extern "C" __global__ void lastBlockReduction(const unsigned *values, unsigned count,
                                              unsigned *partials, unsigned *tickets,
                                              unsigned *total) {
  __shared__ bool isLast;
  unsigned sum = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    sum += values[i];
  sum = scanBlock(sum);

  if (threadIdx.x == blockSize - 1) {
    partials[blockIdx.x] = sum;
    __threadfence();
    isLast = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();

  if (isLast) {
    sum = 0;
    for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x)
      sum += partials[block];
    sum = scanBlock(sum);
    if (threadIdx.x == blockSize - 1)
      *total = sum;
  }
}
