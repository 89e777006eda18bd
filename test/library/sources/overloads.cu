// One kernel for every legacy overload that the architecture has. With -DSCOPED the same kernels
// use the library: CALL a member, and FUNCTION a free function.

#include <scoped/atomic.h>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#ifdef __CUDA_ARCH__
#define ARCH __CUDA_ARCH__
#else
#define ARCH 9999
#endif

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
#define FUNCTION(legacy, function, scope, pointer, ...)                                            \
  scoped::function(pointer, __VA_ARGS__, scoped::relaxed, scoped::scope)
#define FENCE(legacy, scope) scoped::atomic_thread_fence(scoped::seq_cst, scoped::scope)
#else
#define FUNCTION(legacy, function, scope, pointer, ...) legacy(pointer, __VA_ARGS__)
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
#define USE(legacy, method, function, scope, pointer, ...)                                         \
  a = CALL(legacy, method, scope, pointer[threadIdx.x], __VA_ARGS__);                              \
  FUNCTION(legacy, function, scope, pointer + blockIdx.x, __VA_ARGS__);
#define IN_GLOBAL_MEMORY(legacy, method, function, scope, Type, ...)                               \
  __global__ void legacy##_##Type(Type *objects, Type a, Type b) {                                 \
    USE(legacy, method, function, scope, objects, __VA_ARGS__)                                     \
    *objects = a;                                                                                  \
  }
#define ANYWHERE(legacy, method, function, scope, Type, ...)                                       \
  __global__ void legacy##_##Type(Type *objects, Type a, Type b) {                                 \
    __shared__ Type cells[32];                                                                     \
    Type *const unknown = blockIdx.y ? cells : objects;                                            \
    USE(legacy, method, function, scope, objects, __VA_ARGS__)                                     \
    USE(legacy, method, function, scope, cells, __VA_ARGS__)                                       \
    *objects = FUNCTION(legacy, function, scope, unknown, __VA_ARGS__);                            \
    CALL(legacy, method, scope, unknown[1], __VA_ARGS__);                                          \
  }

#if ARCH >= 600
#define SCOPES(Kernel, legacy, method, function, ...)                                              \
  Kernel(legacy##_block, method, function, block, __VA_ARGS__)                                     \
      Kernel(legacy, method, function, device, __VA_ARGS__)                                        \
          Kernel(legacy##_system, method, function, system, __VA_ARGS__)
#else
#define SCOPES(Kernel, legacy, method, function, ...)                                              \
  Kernel(legacy, method, function, device, __VA_ARGS__)
#endif
#define INTEGERS(legacy, method, function, ...)                                                    \
  SCOPES(ANYWHERE, legacy, method, function, int, __VA_ARGS__)                                     \
  SCOPES(ANYWHERE, legacy, method, function, Unsigned, __VA_ARGS__)                                \
  SCOPES(ANYWHERE, legacy, method, function, UnsignedLong, __VA_ARGS__)
#define ALL_INTEGERS(legacy, method, function)                                                     \
  INTEGERS(legacy, method, function, a) SCOPES(ANYWHERE, legacy, method, function, Long, a)

INTEGERS(atomicAdd, fetch_add, atomic_add, a)
SCOPES(ANYWHERE, atomicAdd, fetch_add, atomic_add, float, a)
ANYWHERE(atomicAdd, fetch_add, atomic_add, device, __half2, a)
ANYWHERE(atomicAdd, fetch_add, atomic_add, device, __nv_bfloat162, a)
SCOPES(ANYWHERE, atomicSub, fetch_sub, atomic_sub, int, a)
SCOPES(ANYWHERE, atomicSub, fetch_sub, atomic_sub, Unsigned, a)
INTEGERS(atomicExch, exchange, atomic_exchange, a)
SCOPES(ANYWHERE, atomicExch, exchange, atomic_exchange, float, a)
ALL_INTEGERS(atomicMin, fetch_min, atomic_min)
ALL_INTEGERS(atomicMax, fetch_max, atomic_max)
ALL_INTEGERS(atomicAnd, fetch_and, atomic_and)
ALL_INTEGERS(atomicOr, fetch_or, atomic_or)
ALL_INTEGERS(atomicXor, fetch_xor, atomic_xor)
SCOPES(ANYWHERE, atomicInc, fetch_inc, atomic_inc, Unsigned, a)
SCOPES(ANYWHERE, atomicDec, fetch_dec, atomic_dec, Unsigned, a)
INTEGERS(atomicCAS, compare_and_swap, atomic_cas, a, b)

#if ARCH >= 600
SCOPES(ANYWHERE, atomicAdd, fetch_add, atomic_add, double, a)
#endif

#if ARCH >= 700
ANYWHERE(atomicAdd, fetch_add, atomic_add, device, __half, a)
ANYWHERE(atomicAdd, fetch_add, atomic_add, device, __nv_bfloat16, a)
ANYWHERE(atomicCAS, compare_and_swap, atomic_cas, device, Short, a, b)
#endif

#if ARCH >= 900
SCOPES(IN_GLOBAL_MEMORY, atomicAdd, fetch_add, atomic_add, float2, a)
SCOPES(IN_GLOBAL_MEMORY, atomicAdd, fetch_add, atomic_add, float4, a)
SCOPES(ANYWHERE, atomicExch, exchange, atomic_exchange, Wide, a)
SCOPES(ANYWHERE, atomicCAS, compare_and_swap, atomic_cas, Wide, a, b)

__global__ void bracedOperands(float2 *pair, Wide *wide) {
  CALL(atomicAdd, fetch_add, device, *pair, {1, 2});
  FUNCTION(atomicAdd, atomic_add, device, pair, {1, 2});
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
  FUNCTION(atomicAdd, atomic_add, device, real, amount);
  FUNCTION(atomicAdd, atomic_add, device, count, amount > 0);
#if ARCH >= 700
  CALL(atomicAdd, fetch_add, device, *narrow, 1.0f);
#endif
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
#if ARCH >= 700
template __global__ void inSharedMemory(double *, int *);
template __global__ void inSharedMemory(__half *, int *);
template __global__ void inSharedMemory(__half2 *, int *);
#endif

__device__ __noinline__ int inUnknownAddressSpace(int *lock) {
  while (CALL(atomicCAS, compare_and_swap, device, *lock, 0, 1) != 0) {
  }
  return CALL(atomicExch, exchange, device, *lock, 0);
}
// With -rdc nvcc would clone the function for a known space, under a name with a serial number.
__global__ void callsOutOfLine(int *lock) {
  __shared__ int sharedLock;
  lock[1] = inUnknownAddressSpace(blockIdx.x ? lock : &sharedLock);
}
