#include "Tally.h"
#include "Target.h"

namespace fencelint::integration {
namespace {

__host__ __device__ void count(Tally &tally, unsigned value) {
  scoped::atomic_max(&tally.largest, float(value), scoped::relaxed, scoped::device);
  scoped::atomic_add(&tally.count, 1, scoped::relaxed, scoped::device);
  scoped::atomic_inc(&tally.wrapped, 6, scoped::relaxed, scoped::device);

  const scoped::atomic_ref lock(tally.lock, scoped::device);
  for ([[maybe_unused]] unsigned attempt = 0; lock.exchange(1, scoped::acquire) != 0;) {
#ifdef __CUDA_ARCH__ // A CPU thread can lose its core for any length of time.
    if (++attempt == patience)
      return;
#endif
  }
  ++tally.underLock;
  scoped::atomic_thread_fence(scoped::release, scoped::device);
  lock.store(0, scoped::relaxed);
}

__global__ void countBlocks(Tally *tally) { count(*tally, blockIdx.x); }

} // namespace

void countOnCpu(Tally &tally, unsigned value) { count(tally, value); }

void countOnGpu(Tally *tally, unsigned values) { countBlocks<<<values, 1>>>(tally); }

} // namespace fencelint::integration
