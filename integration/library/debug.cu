// Right and wrong uses of the library, built with SCOPED_DEBUG.

#include <scoped/atomic.h>

__device__ void increment(unsigned *object) {
  scoped::atomic_add(object, 1, scoped::relaxed, scoped::device);
}

extern "C" __global__ void atOffset(char *bytes, unsigned offset) {
  increment(reinterpret_cast<unsigned *>(bytes + offset));
}

// The choice is made at run time, where the compiler cannot warn of it.
extern "C" __global__ void inSharedOrLocal(unsigned *result, unsigned useLocal) {
  __shared__ unsigned shared;
  unsigned local = shared = 0;
  increment(useLocal ? &local : &shared);
  *result = local + shared;
}
