// Read-modify-writes that have a reduction form, with their results dropped.

#include <scoped/atomic.h>

#define KERNEL(order, scope)                                                                       \
  extern "C" __global__ void order##_##scope(unsigned *counts, float *sums, long long *peaks,      \
                                             int2 *pairs) {                                        \
    scoped::atomic_add(counts + threadIdx.x, 1u, scoped::order, scoped::scope);                    \
    scoped::atomic_or(counts, 1u, scoped::order, scoped::scope);                                   \
    scoped::atomic_sub(sums + threadIdx.x, 1.0f, scoped::order, scoped::scope);                    \
    scoped::atomic_max(peaks + threadIdx.x, 1ll, scoped::order, scoped::scope);                    \
    scoped::atomic_add(pairs + threadIdx.x, {1, 2}, scoped::order, scoped::scope);                 \
  }
#define ACQUIRING(scope) KERNEL(acquire, scope) KERNEL(acq_rel, scope) KERNEL(seq_cst, scope)

KERNEL(relaxed, device)
ACQUIRING(block)
ACQUIRING(device)
#if __CUDA_ARCH__ >= 600
ACQUIRING(system)
#endif
#if __CUDA_ARCH__ >= 900
ACQUIRING(cluster)
#endif
