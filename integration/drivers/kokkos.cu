// Instantiates Kokkos's atomics, reductions and scans, so that there is machine code to compare.
#include <Kokkos_Core.hpp>

template <class T> __global__ void update(T *object, T value) {
  Kokkos::atomic_fetch_add(object, value);
  Kokkos::atomic_fetch_sub(object, value);
  Kokkos::atomic_exchange(object, value);
  Kokkos::atomic_compare_exchange(object, value, T());
  Kokkos::memory_fence();
}
template __global__ void update(int *, int);
template __global__ void update(unsigned long long *, unsigned long long);
template __global__ void update(float *, float);
template __global__ void update(double *, double);

struct Sum {
  __host__ __device__ void operator()(int index, long &sum) const { sum += index; }
};

struct PrefixSum {
  __host__ __device__ void operator()(int index, long &sum, bool) const { sum += index; }
};

void instantiate(int count, long &total) {
  Kokkos::parallel_reduce(count, Sum(), total);
  Kokkos::parallel_scan(count, PrefixSum(), total);
}
