// Every legacy overload, in kernels named operation_type. Each thread updates a cell of its own and
// keeps the old value. Block 0 works at block scope, block 1 at device scope, block 2 at system
// scope.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T> __device__ T add(T *cell, T operand, T) {
  if (blockIdx.x == 0)
    return atomicAdd_block(cell, operand);
  return blockIdx.x == 1 ? atomicAdd(cell, operand) : atomicAdd_system(cell, operand);
}

template <class T> __device__ T subtract(T *cell, T operand, T) {
  if (blockIdx.x == 0)
    return atomicSub_block(cell, operand);
  return blockIdx.x == 1 ? atomicSub(cell, operand) : atomicSub_system(cell, operand);
}

template <class T> __device__ T exchange(T *cell, T operand, T) {
  if (blockIdx.x == 0)
    return atomicExch_block(cell, operand);
  return blockIdx.x == 1 ? atomicExch(cell, operand) : atomicExch_system(cell, operand);
}

template <class T> __device__ T minimum(T *cell, T operand, T) {
  if (blockIdx.x == 0)
    return atomicMin_block(cell, operand);
  return blockIdx.x == 1 ? atomicMin(cell, operand) : atomicMin_system(cell, operand);
}

template <class T> __device__ T maximum(T *cell, T operand, T) {
  if (blockIdx.x == 0)
    return atomicMax_block(cell, operand);
  return blockIdx.x == 1 ? atomicMax(cell, operand) : atomicMax_system(cell, operand);
}

template <class T> __device__ T bitAnd(T *cell, T operand, T) {
  if (blockIdx.x == 0)
    return atomicAnd_block(cell, operand);
  return blockIdx.x == 1 ? atomicAnd(cell, operand) : atomicAnd_system(cell, operand);
}

template <class T> __device__ T bitOr(T *cell, T operand, T) {
  if (blockIdx.x == 0)
    return atomicOr_block(cell, operand);
  return blockIdx.x == 1 ? atomicOr(cell, operand) : atomicOr_system(cell, operand);
}

template <class T> __device__ T bitXor(T *cell, T operand, T) {
  if (blockIdx.x == 0)
    return atomicXor_block(cell, operand);
  return blockIdx.x == 1 ? atomicXor(cell, operand) : atomicXor_system(cell, operand);
}

template <class T> __device__ T increment(T *cell, T operand, T) {
  if (blockIdx.x == 0)
    return atomicInc_block(cell, operand);
  return blockIdx.x == 1 ? atomicInc(cell, operand) : atomicInc_system(cell, operand);
}

template <class T> __device__ T decrement(T *cell, T operand, T) {
  if (blockIdx.x == 0)
    return atomicDec_block(cell, operand);
  return blockIdx.x == 1 ? atomicDec(cell, operand) : atomicDec_system(cell, operand);
}

template <class T> __device__ T compareAndSwap(T *cell, T expected, T desired) {
  if (blockIdx.x == 0)
    return atomicCAS_block(cell, expected, desired);
  return blockIdx.x == 1 ? atomicCAS(cell, expected, desired)
                         : atomicCAS_system(cell, expected, desired);
}

// The 16-bit types have no other scope.
template <class T> __device__ T addNarrow(T *cell, T operand, T) {
  return atomicAdd(cell, operand);
}

template <class T> __device__ T compareAndSwapNarrow(T *cell, T expected, T desired) {
  return atomicCAS(cell, expected, desired);
}

using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
struct alignas(16) u128 {
  u64 low, high;
};

#define KERNEL(operation, T)                                                                       \
  extern "C" __global__ void operation##_##T(T *cells, const T *first, const T *second, T *olds) { \
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                                      \
    olds[i] = operation(&cells[i], first[i], second[i]);                                           \
  }
#define THREE_INTEGERS(operation)                                                                  \
  KERNEL(operation, i32) KERNEL(operation, u32) KERNEL(operation, u64)
#define FOUR_INTEGERS(operation) THREE_INTEGERS(operation) KERNEL(operation, i64)

THREE_INTEGERS(add)
KERNEL(add, float)
KERNEL(add, double)
KERNEL(addNarrow, half)
KERNEL(addNarrow, half2)
KERNEL(addNarrow, nv_bfloat16)
KERNEL(addNarrow, nv_bfloat162)
KERNEL(subtract, i32)
KERNEL(subtract, u32)
THREE_INTEGERS(exchange)
KERNEL(exchange, float)
FOUR_INTEGERS(minimum)
FOUR_INTEGERS(maximum)
FOUR_INTEGERS(bitAnd)
FOUR_INTEGERS(bitOr)
FOUR_INTEGERS(bitXor)
KERNEL(increment, u32)
KERNEL(decrement, u32)
THREE_INTEGERS(compareAndSwap)
KERNEL(compareAndSwapNarrow, u16)

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
KERNEL(add, float2)
KERNEL(add, float4)
KERNEL(exchange, u128)
KERNEL(compareAndSwap, u128)
#endif

extern "C" __global__ void fences(unsigned *counter) {
  atomicAdd(counter, 1);
  __threadfence_block();
  atomicAdd(counter, 2);
  __threadfence();
  atomicAdd(counter, 4);
  __threadfence_system();
  atomicAdd(counter, 8);
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
  __threadfence_cluster();
#endif
}
