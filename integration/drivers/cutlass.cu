// Instantiates CUTLASS's atomics, so that there is machine code to compare.
#include <cutlass/barrier.h>
#include <cutlass/functional.h>
#include <cutlass/numeric_types.h>
#include <cutlass/subbyte_reference.h>

__global__ void reduce(float *real, int *whole, double *wide) {
  cutlass::atomic_add<float>()(real, 1);
  cutlass::atomic_add<double>()(wide, 1);
  cutlass::atomic_maximum<float>()(real, real[1]);
  cutlass::atomic_maximum<int>()(whole, 1);
}

__global__ void synchronize(int *flags) {
  cutlass::Barrier::arrive_inc(flags, threadIdx.x, 0);
  cutlass::Barrier::wait_eq_reset(flags, threadIdx.x, 0);
}

__global__ void pack(cutlass::int4b_t *nibbles) {
  cutlass::SubbyteReference<cutlass::int4b_t>(nibbles, threadIdx.x) = cutlass::int4b_t(1);
}
