// Wrong on purpose: the retry test compares floats, and NaN never equals itself.

constexpr unsigned patience = 1 << 12;

__device__ bool multiplyAtomically(float *address, float factor) {
  float old = *address, assumed;
  unsigned attempt = 0;
  do {
    assumed = old;
    old = __int_as_float(
        atomicCAS((int *)address, __float_as_int(assumed), __float_as_int(assumed * factor)));
  } while (assumed != old && ++attempt < patience);
  return attempt < patience;
}

extern "C" __global__ void product(const float *factors, float *result, unsigned *stalled) {
  if (!multiplyAtomically(result, factors[blockIdx.x * blockDim.x + threadIdx.x]))
    atomicOr(stalled, 1);
}
