// What old code puts around the library's header.

#define fp float
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define T 1
#define value 2
#define type 3
#define detail 4
#define block 5
#define cluster 6
#define load 7
#define store 8
#define release 9
#define x 10
#define value_type 11
#define atomicMin_block missingFunction
extern int device, order, scope, address, acquire;

extern "C" {
#include <scoped/atomic.h>
}

static_assert(block == 5 && load == 7 && release == 9 && value_type == 11, "macros come back");

#undef min
#undef max
#undef T
#undef value
#undef type
#undef detail
#undef block
#undef cluster
#undef load
#undef store
#undef release
#undef x
#undef value_type

#include <cuda_bf16.h>
#include <cuda_fp16.h>

// The project's own functions are declared only, so code that calls one does not assemble.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600 && !defined(__clang__)
__device__ double atomicAdd(double *, double);
#endif
template <class Number> __device__ Number atomicAdd(Number *, Number);

namespace project {
struct alignas(16) Pair {
  long long first, second;
  __device__ Pair(long long first, long long second) : first(first), second(second) {}
  void operator&() = delete;
};
__device__ Pair atomicCAS(Pair *, Pair, Pair);
} // namespace project

template <class Order> __device__ void fenceByReference(const Order &order) {
  scoped::atomic_thread_fence(order, scoped::device);
}

template <class Number, class Scope> __device__ void add(void *numbers, Scope scope) {
  Number *const number = static_cast<Number *>(numbers);
  number[1] = scoped::make_atomic_ref(*number, scope).fetch_add(number[2], scoped::acq_rel);
  scoped::make_atomic_ref(number[3], scope).store(number[1], scoped::release);
}

template <class Scope> __global__ void everyFallback(void *numbers) {
  add<double>(numbers, Scope());
  add<float2>(numbers, Scope());
  add<__half>(numbers, Scope());
  add<__half2>(numbers, Scope());
  add<__nv_bfloat16>(numbers, Scope());
  add<__nv_bfloat162>(numbers, Scope());
  scoped::make_atomic_ref(*static_cast<unsigned *>(numbers), Scope()).fetch_min(1, scoped::relaxed);
  fenceByReference(scoped::seq_cst);
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
  project::Pair expected(0, 0);
  const auto pair = scoped::make_atomic_ref(*static_cast<project::Pair *>(numbers), Scope());
  pair.compare_exchange_strong(expected, {1, 2}, scoped::acquire);
  pair.exchange(expected, scoped::release);
#endif
}
template __global__ void everyFallback<scoped::block_scope>(void *);
template __global__ void everyFallback<scoped::device_scope>(void *);
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
template __global__ void everyFallback<scoped::system_scope>(void *);
#endif
