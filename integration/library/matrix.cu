// One kernel for each row of the matrix.

#include "Perform.h"

using namespace fencelint::integration;

__device__ __forceinline__ char *asSeenByLibrary(char *cells) {
#ifdef HIDE_ADDRESS_SPACE
  asm volatile("" : "+l"(cells));
#endif
  return cells;
}

// The steps are spread over as many blocks as the scope spans.
template <class Row>
__device__ __forceinline__ void inGlobalMemory(char *cells, Step *steps, unsigned count) {
  using Scope = typename Row::Scope;
  const unsigned blocks = std::is_same_v<Scope, scoped::block_scope>     ? 1
                          : std::is_same_v<Scope, scoped::cluster_scope> ? 2
                                                                         : gridDim.x;
  if (blockIdx.x < blocks)
    Row::perform(asSeenByLibrary(cells), steps, count, blockIdx.x * blockDim.x + threadIdx.x,
                 blocks * blockDim.x);
}

__device__ __noinline__ void copyAsBlock(char *to, const char *from, unsigned bytes) {
  __syncthreads();
  for (unsigned i = threadIdx.x; i < bytes; i += blockDim.x)
    to[i] = from[i];
  __syncthreads();
}

template <class Row>
__device__ __forceinline__ void inSharedMemory(char *cells, unsigned bytes, Step *steps,
                                               unsigned count) {
  alignas(16) __shared__ char copy[maxCellBytes];
  if (blockIdx.x != 0)
    return;
  copyAsBlock(copy, cells, bytes);
  Row::perform(asSeenByLibrary(copy), steps, count, threadIdx.x, blockDim.x);
  copyAsBlock(cells, copy, bytes);
}

#define KERNEL(name, ...)                                                                          \
  extern "C" __global__ void FENCELINT_PAIRED_BLOCKS matrix_##name(                                \
      char *cells, unsigned bytes, Step *steps, unsigned count, unsigned shared) {                 \
    if (shared)                                                                                    \
      inSharedMemory<FENCELINT_ROW(__VA_ARGS__)>(cells, bytes, steps, count);                      \
    else                                                                                           \
      inGlobalMemory<FENCELINT_ROW(__VA_ARGS__)>(cells, steps, count);                             \
  }

FENCELINT_MATRIX(KERNEL)
