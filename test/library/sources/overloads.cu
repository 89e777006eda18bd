// One kernel for every legacy overload. With -DSCOPED the same kernels use the library.

#include <scoped/atomic.h>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#if !defined(SCOPED)
#define CALL(legacy, method, scope, object, ...) legacy(&object, __VA_ARGS__)
#elif __cplusplus >= 201703L
#define CALL(legacy, method, scope, object, ...)                                                   \
  scoped::atomic_ref(object, scoped::scope).method(__VA_ARGS__, scoped::relaxed)
#else
#define CALL(legacy, method, scope, object, ...)                                                   \
  scoped::make_atomic_ref(object, scoped::scope).method(__VA_ARGS__, scoped::relaxed)
#endif

#ifdef SCOPED
#define FENCE(legacy, scope) scoped::atomic_thread_fence(scoped::seq_cst, scoped::scope)
#else
#define FENCE(legacy, scope) legacy()
#endif

using Unsigned = unsigned;
using Short = unsigned short;
using Long = long long;
using UnsignedLong = unsigned long long;
struct alignas(16) Wide {
  Long low, high;
};

// The result is used once and dropped once, which select different instructions.
#define KERNEL(legacy, method, scope, Type, ...)                                                   \
  __global__ void legacy##_##Type(Type *objects, Type *results, Type a, Type b) {                  \
    results[threadIdx.x] = CALL(legacy, method, scope, objects[threadIdx.x], __VA_ARGS__);         \
    CALL(legacy, method, scope, objects[blockIdx.x], __VA_ARGS__);                                 \
  }
#define SCOPES(legacy, method, ...)                                                                \
  KERNEL(legacy##_block, method, block, __VA_ARGS__)                                               \
  KERNEL(legacy, method, device, __VA_ARGS__)                                                      \
  KERNEL(legacy##_system, method, system, __VA_ARGS__)
#define INTEGERS(legacy, method, ...)                                                              \
  SCOPES(legacy, method, int, __VA_ARGS__)                                                         \
  SCOPES(legacy, method, Unsigned, __VA_ARGS__)                                                    \
  SCOPES(legacy, method, UnsignedLong, __VA_ARGS__)
#define ALL_INTEGERS(legacy, method) INTEGERS(legacy, method, a) SCOPES(legacy, method, Long, a)

INTEGERS(atomicAdd, fetch_add, a)
SCOPES(atomicAdd, fetch_add, float, a)
SCOPES(atomicAdd, fetch_add, double, a)
KERNEL(atomicAdd, fetch_add, device, __half, a)
KERNEL(atomicAdd, fetch_add, device, __half2, a)
KERNEL(atomicAdd, fetch_add, device, __nv_bfloat16, a)
KERNEL(atomicAdd, fetch_add, device, __nv_bfloat162, a)
SCOPES(atomicSub, fetch_sub, int, a)
SCOPES(atomicSub, fetch_sub, Unsigned, a)
INTEGERS(atomicExch, exchange, a)
SCOPES(atomicExch, exchange, float, a)
ALL_INTEGERS(atomicMin, fetch_min)
ALL_INTEGERS(atomicMax, fetch_max)
ALL_INTEGERS(atomicAnd, fetch_and)
ALL_INTEGERS(atomicOr, fetch_or)
ALL_INTEGERS(atomicXor, fetch_xor)
SCOPES(atomicInc, fetch_inc, Unsigned, a)
SCOPES(atomicDec, fetch_dec, Unsigned, a)
INTEGERS(atomicCAS, compare_and_swap, a, b)
KERNEL(atomicCAS, compare_and_swap, device, Short, a, b)

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
SCOPES(atomicAdd, fetch_add, float2, a)
SCOPES(atomicAdd, fetch_add, float4, a)
SCOPES(atomicExch, exchange, Wide, a)
SCOPES(atomicCAS, compare_and_swap, Wide, a, b)

__global__ void bracedOperands(float2 *pair, Wide *wide) {
  CALL(atomicAdd, fetch_add, device, *pair, {1, 2});
  CALL(atomicCAS, compare_and_swap, device, *wide, {}, {3, 4});
  FENCE(__threadfence_cluster, cluster);
}
#endif

__global__ void fences(volatile int *data) {
  data[0] = 1;
  FENCE(__threadfence_block, block);
  data[1] = 2;
  FENCE(__threadfence, device);
  data[2] = 3;
  FENCE(__threadfence_system, system);
}

__global__ void convertedOperands(float *real, unsigned *count, __half *narrow, double amount) {
  CALL(atomicAdd, fetch_add, device, *real, amount);
  CALL(atomicAdd, fetch_add, device, *count, amount > 0);
  CALL(atomicAdd, fetch_add, device, *narrow, 1.0f);
}

template <class T> __host__ __device__ T addUnguarded(T *sum, T amount) {
  return CALL(atomicAdd, fetch_add, device, *sum, amount);
}

inline __host__ __device__ void addGuarded(int *sum) {
#ifdef __CUDA_ARCH__
  CALL(atomicAdd, fetch_add, device, *sum, 1);
#else
  ++*sum;
#endif
}

template <class T> __global__ void inSharedMemory(T *results, int *count) {
  __shared__ T sums[32];
  sums[threadIdx.x] = results[threadIdx.x];
  __syncthreads();
  auto add = [&](auto amount) { return CALL(atomicAdd, fetch_add, device, sums[*count], amount); };
  results[threadIdx.x] = addUnguarded(&sums[threadIdx.x / 2], add(results[0]));
  addGuarded(count);
}
template __global__ void inSharedMemory(int *, int *);
template __global__ void inSharedMemory(float *, int *);
template __global__ void inSharedMemory(double *, int *);
template __global__ void inSharedMemory(__half *, int *);
template __global__ void inSharedMemory(__half2 *, int *);

__device__ __noinline__ int inUnknownAddressSpace(int *lock) {
  while (CALL(atomicCAS, compare_and_swap, device, *lock, 0, 1) != 0) {
  }
  return CALL(atomicExch, exchange, device, *lock, 0);
}
__global__ void callsOutOfLine(int *lock) { lock[1] = inUnknownAddressSpace(lock); }
