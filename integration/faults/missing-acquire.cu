// Wrong on purpose: the reader takes no acquire. Reading `weight` brings `sum` into its L1 cache
// too, before the sum is known, and that copy is what it finds after the wait.

constexpr unsigned patience = 1 << 22;

struct Job {
  unsigned weight, sum;
};

// Block 0 adds up the inputs, and block 1 weighs their sum.
extern "C" __global__ void weightedSum(const unsigned *inputs, unsigned count, Job *job,
                                       unsigned *ready, unsigned *result, unsigned *stalled) {
  if (blockIdx.x == 0) {
    unsigned sum = 0;
    for (unsigned i = 0; i < count; ++i)
      sum += inputs[i];
    job->sum = sum;
    __threadfence();
    atomicExch(ready, 1);
    return;
  }

  const unsigned weight = job->weight;
  for (unsigned attempt = 0; attempt < patience; ++attempt) {
    if (atomicAdd(ready, 0) != 0) {
      *result = weight * job->sum;
      return;
    }
  }
  atomicOr(stalled, 1);
}
