// What nvcc declares before the first line of a file, for Clang. Only ever parsed, so nothing here
// has a body. It must be valid from C++03 on, and use only reserved names for its own purposes.
#ifndef __FENCELINT_PRELUDE_H__
#define __FENCELINT_PRELUDE_H__
#pragma clang system_header

// Clang offers these on every architecture, which clashes with the stand-ins that projects write
// for older ones, such as atomicAdd on double. Setting the include guards hides them as nvcc does.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
#define __SM_60_ATOMIC_FUNCTIONS_HPP__
#endif
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 610
#define __SM_61_INTRINSICS_HPP__
#endif

// With this macro the runtime's header includes <functional> before Clang has declared the device's
// malloc, which breaks `new` in a kernel.
#pragma push_macro("__CUDACC_EXTENDED_LAMBDA__")
#undef __CUDACC_EXTENDED_LAMBDA__
#include <__clang_cuda_runtime_wrapper.h>
#pragma pop_macro("__CUDACC_EXTENDED_LAMBDA__")
#ifdef __CUDACC_EXTENDED_LAMBDA__
#include <functional>
#include <utility>
#endif

#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// CUB, Thrust and libcu++ identify the compiler once, in this header. They need their workarounds
// for Clang, so they look before __NVCC__ is set; all other code sees nvcc.
#if __cplusplus >= 201103L && __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif
#ifndef __NVCC__
#define __NVCC__ 1
#endif
#undef __CUDACC__
#define __CUDACC__ 1

// Clang ignores the managed attribute in CUDA, which would leave a host variable.
#undef __managed__
#define __managed__ __attribute__((device, annotate("managed")))

#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

template <class _Tp> struct __fencelint_operand {
  typedef _Tp __type;
};
template <class _Tp> struct __fencelint_operand<volatile _Tp> : __fencelint_operand<_Tp> {};
template <class _Tp> struct __fencelint_operand<const _Tp> : __fencelint_operand<_Tp> {};
template <class _Tp> struct __fencelint_operand<const volatile _Tp> : __fencelint_operand<_Tp> {};
#define __FENCELINT_VALUE typename __fencelint_operand<_Tp>::__type

// Arithmetic that Clang has for the device only.
#define __FENCELINT_MIN_MAX(_Result, _Left, _Right)                                                \
  __host__ _Result min(_Left, _Right);                                                             \
  __host__ _Result max(_Left, _Right);
#define __FENCELINT_MIXED_MIN_MAX(_Narrow, _Wide)                                                  \
  __FENCELINT_MIN_MAX(_Narrow, _Narrow, _Narrow)                                                   \
  __FENCELINT_MIN_MAX(_Wide, _Narrow, _Wide)                                                       \
  __FENCELINT_MIN_MAX(_Wide, _Wide, _Narrow)                                                       \
  __FENCELINT_MIN_MAX(_Wide, _Wide, _Wide)
__FENCELINT_MIXED_MIN_MAX(int, unsigned)
__FENCELINT_MIXED_MIN_MAX(long, unsigned long)
__FENCELINT_MIXED_MIN_MAX(long long, unsigned long long)
__FENCELINT_MIXED_MIN_MAX(float, double)
#undef __FENCELINT_MIXED_MIN_MAX
#undef __FENCELINT_MIN_MAX
__host__ unsigned umin(unsigned, unsigned);
__host__ unsigned umax(unsigned, unsigned);
__host__ long long llmin(long long, long long);
__host__ long long llmax(long long, long long);
__host__ unsigned long long ullmin(unsigned long long, unsigned long long);
__host__ unsigned long long ullmax(unsigned long long, unsigned long long);

// Accesses with a cache hint. As templates, they yield to the overloads that Clang has.
template <class _Tp> __device__ _Tp __ldca(const _Tp *);
template <class _Tp> __device__ _Tp __ldcg(const _Tp *);
template <class _Tp> __device__ _Tp __ldcs(const _Tp *);
template <class _Tp> __device__ _Tp __ldcv(const _Tp *);
template <class _Tp> __device__ _Tp __ldlu(const _Tp *);
template <class _Tp> __device__ void __stcg(_Tp *, __FENCELINT_VALUE);
template <class _Tp> __device__ void __stcs(_Tp *, __FENCELINT_VALUE);
template <class _Tp> __device__ void __stwb(_Tp *, __FENCELINT_VALUE);
template <class _Tp> __device__ void __stwt(_Tp *, __FENCELINT_VALUE);

__device__ void *__nv_aligned_device_malloc(size_t, size_t);

// What an architecture lacks is declared all the same, so that a call gets a warning and the file
// is analysed. Every argument needs a conversion, so a project's own stand-in is preferred.
template <class _Tp> struct __fencelint_pointer {
  __device__ __fencelint_pointer(_Tp *);
};
struct __fencelint_any {
  template <class _Tp> __device__ __fencelint_any(const _Tp &);
};
#define __FENCELINT_LACKING(_Name, _Tp)                                                            \
  __device__ _Tp _Name(__fencelint_pointer<_Tp>, __fencelint_any);
#define __FENCELINT_LACKING_SWAP(_Name, _Tp)                                                       \
  __device__ _Tp _Name(__fencelint_pointer<_Tp>, __fencelint_any, __fencelint_any);
#define __FENCELINT_SUFFIXED(_Declare, _Name, _Tp)                                                 \
  _Declare(_Name##_block, _Tp) _Declare(_Name##_system, _Tp)

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
#define __FENCELINT_INTEGERS(_Declare, _Name)                                                      \
  __FENCELINT_SUFFIXED(_Declare, _Name, int)                                                       \
  __FENCELINT_SUFFIXED(_Declare, _Name, unsigned)                                                  \
  __FENCELINT_SUFFIXED(_Declare, _Name, long long)                                                 \
  __FENCELINT_SUFFIXED(_Declare, _Name, unsigned long long)
__FENCELINT_INTEGERS(__FENCELINT_LACKING, atomicAdd)
__FENCELINT_INTEGERS(__FENCELINT_LACKING, atomicSub)
__FENCELINT_INTEGERS(__FENCELINT_LACKING, atomicMin)
__FENCELINT_INTEGERS(__FENCELINT_LACKING, atomicMax)
__FENCELINT_INTEGERS(__FENCELINT_LACKING, atomicAnd)
__FENCELINT_INTEGERS(__FENCELINT_LACKING, atomicOr)
__FENCELINT_INTEGERS(__FENCELINT_LACKING, atomicXor)
__FENCELINT_INTEGERS(__FENCELINT_LACKING, atomicExch)
__FENCELINT_INTEGERS(__FENCELINT_LACKING_SWAP, atomicCAS)
#undef __FENCELINT_INTEGERS
__FENCELINT_SUFFIXED(__FENCELINT_LACKING, atomicInc, unsigned)
__FENCELINT_SUFFIXED(__FENCELINT_LACKING, atomicDec, unsigned)
__FENCELINT_SUFFIXED(__FENCELINT_LACKING, atomicExch, float)
__FENCELINT_SUFFIXED(__FENCELINT_LACKING, atomicAdd, float)
__FENCELINT_SUFFIXED(__FENCELINT_LACKING, atomicAdd, double)
__FENCELINT_LACKING(atomicAdd, double)
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
__device__ unsigned short atomicCAS(unsigned short *, unsigned short, unsigned short);
#else
struct __half;
__FENCELINT_LACKING(atomicAdd, __half)
__FENCELINT_LACKING_SWAP(atomicCAS, unsigned short)
#endif

// Clang has atomicAdd on float2 and float4 for these architectures.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
__device__ void __threadfence_cluster();
#define __FENCELINT_WIDE_VALUE _Tp
#else
template <class = void> __device__ void __threadfence_cluster();
__FENCELINT_LACKING(atomicAdd, float2)
__FENCELINT_LACKING(atomicAdd, float4)
__FENCELINT_SUFFIXED(__FENCELINT_LACKING, atomicAdd, float2)
__FENCELINT_SUFFIXED(__FENCELINT_LACKING, atomicAdd, float4)
#define __FENCELINT_WIDE_VALUE __fencelint_any
#endif
#undef __FENCELINT_SUFFIXED
#undef __FENCELINT_LACKING_SWAP
#undef __FENCELINT_LACKING

template <class _Tp,
          bool = sizeof(_Tp) == 16 && __alignof(_Tp) >= 16 && __is_trivially_copyable(_Tp)>
struct __fencelint_128_bits {};
template <class _Tp> struct __fencelint_128_bits<_Tp, true> {
  typedef _Tp __type;
};
#define __FENCELINT_WIDE template <class _Tp> __device__ typename __fencelint_128_bits<_Tp>::__type
__FENCELINT_WIDE atomicCAS(_Tp *, __FENCELINT_WIDE_VALUE, __FENCELINT_WIDE_VALUE);
__FENCELINT_WIDE atomicCAS_block(_Tp *, __FENCELINT_WIDE_VALUE, __FENCELINT_WIDE_VALUE);
__FENCELINT_WIDE atomicCAS_system(_Tp *, __FENCELINT_WIDE_VALUE, __FENCELINT_WIDE_VALUE);
__FENCELINT_WIDE atomicExch(_Tp *, __FENCELINT_WIDE_VALUE);
__FENCELINT_WIDE atomicExch_block(_Tp *, __FENCELINT_WIDE_VALUE);
__FENCELINT_WIDE atomicExch_system(_Tp *, __FENCELINT_WIDE_VALUE);
#undef __FENCELINT_WIDE
#undef __FENCELINT_WIDE_VALUE

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 1000
#define __FENCELINT_PAIRED(_Rounding)                                                              \
  __device__ float2 __fadd2_##_Rounding(float2, float2);                                           \
  __device__ float2 __fmul2_##_Rounding(float2, float2);                                           \
  __device__ float2 __ffma2_##_Rounding(float2, float2, float2);
__FENCELINT_PAIRED(rd)
__FENCELINT_PAIRED(rn)
__FENCELINT_PAIRED(ru)
__FENCELINT_PAIRED(rz)
#undef __FENCELINT_PAIRED
#endif

#ifdef __CUDACC_DEVICE_ATOMIC_BUILTINS__
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define __FENCELINT_ORDER int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM
#define __FENCELINT_BUILTIN(_Result, _Name, ...)                                                   \
  template <class _Tp> __device__ _Result __nv_atomic_##_Name(_Tp *, __VA_ARGS__);
#define __FENCELINT_UPDATE(_Name)                                                                  \
  __FENCELINT_BUILTIN(__FENCELINT_VALUE, fetch_##_Name, __FENCELINT_VALUE, __FENCELINT_ORDER)      \
  __FENCELINT_BUILTIN(void, _Name, __FENCELINT_VALUE, __FENCELINT_ORDER)
__FENCELINT_UPDATE(add)
__FENCELINT_UPDATE(sub)
__FENCELINT_UPDATE(min)
__FENCELINT_UPDATE(max)
__FENCELINT_UPDATE(and)
__FENCELINT_UPDATE(or)
__FENCELINT_UPDATE(xor)
__FENCELINT_BUILTIN(void, load, __FENCELINT_VALUE *, __FENCELINT_ORDER)
__FENCELINT_BUILTIN(__FENCELINT_VALUE, load_n, __FENCELINT_ORDER)
__FENCELINT_BUILTIN(void, store, const __FENCELINT_VALUE *, __FENCELINT_ORDER)
__FENCELINT_BUILTIN(void, store_n, __FENCELINT_VALUE, __FENCELINT_ORDER)
__FENCELINT_BUILTIN(void, exchange, const __FENCELINT_VALUE *, __FENCELINT_VALUE *,
                    __FENCELINT_ORDER)
__FENCELINT_BUILTIN(__FENCELINT_VALUE, exchange_n, __FENCELINT_VALUE, __FENCELINT_ORDER)
__FENCELINT_BUILTIN(bool, compare_exchange, __FENCELINT_VALUE *, const __FENCELINT_VALUE *,
                    bool __weak_form, int __success_order, __FENCELINT_ORDER)
__FENCELINT_BUILTIN(bool, compare_exchange_n, __FENCELINT_VALUE *, __FENCELINT_VALUE,
                    bool __weak_form, int __success_order, __FENCELINT_ORDER)
__device__ void __nv_atomic_thread_fence(__FENCELINT_ORDER);
#undef __FENCELINT_UPDATE
#undef __FENCELINT_BUILTIN
#undef __FENCELINT_ORDER
#endif

#undef __FENCELINT_VALUE

#endif
