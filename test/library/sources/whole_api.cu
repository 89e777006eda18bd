// Every operation on every kind of type, as a member and as a function. It is CUDA, HIP and plain
// C++ at once, and includes no standard header, which NVRTC would not find.

#if defined(__CUDACC__)
#define WITH_HALVES
#define EVERYWHERE __host__ __device__
#define KERNEL __global__
#elif defined(__HIP__)
#define EVERYWHERE __attribute__((host, device))
#define KERNEL __attribute__((global))
#else
#define EVERYWHERE
#define KERNEL
#endif

#include "types.h"

#define BOTH_FORMS(method, function, order)                                                        \
  p[1] = scoped::make_atomic_ref(*p, scope).method(p[1], scoped::order);                           \
  scoped::function(p, p[1], scoped::relaxed, scope)

template <class T> struct Constant {
  T result;
  EVERYWHERE T operator()(T) const { return result; }
};

template <class T, class Scope> EVERYWHERE void copies(T *p, Scope scope) {
  const scoped::atomic_ref<T, Scope> object(*p);
  static_assert(object.required_alignment == sizeof(T), "an object is aligned to its size");
  object.store(scoped::atomic_load(static_cast<const T *>(p), scoped::acquire, scope),
               scoped::seq_cst);
  scoped::atomic_store(static_cast<volatile T *>(p), object.load(scoped::seq_cst), scoped::release,
                       scope);
  BOTH_FORMS(exchange, atomic_exchange, acq_rel);
  p[1] = scoped::atomic_cas(p, p[1], p[2], scoped::relaxed, scope);
  p[1] = object.compare_and_swap(p[1], p[2], scoped::release);
  if (!object.compare_exchange_weak(p[1], p[2], scoped::seq_cst))
    object.compare_exchange_strong(p[1], p[2], scoped::release, scoped::acquire);
  p[1] = object.fetch_update(Constant<T>{p[2]}, scoped::acquire);
  scoped::atomic_update(p, Constant<T>{p[1]}, scoped::relaxed, scope);
}

template <class T, class Scope> EVERYWHERE void extremes(T *p, Scope scope) {
  BOTH_FORMS(fetch_min, atomic_min, acquire);
  BOTH_FORMS(fetch_max, atomic_max, release);
}

template <class T, class Scope> EVERYWHERE void numbers(T *p, Scope scope) {
  extremes(p, scope);
  BOTH_FORMS(fetch_add, atomic_add, seq_cst);
  BOTH_FORMS(fetch_sub, atomic_sub, acq_rel);
}

template <class T, class Scope> EVERYWHERE void bits(T *p, Scope scope) {
  BOTH_FORMS(fetch_and, atomic_and, acquire);
  BOTH_FORMS(fetch_or, atomic_or, release);
  BOTH_FORMS(fetch_xor, atomic_xor, seq_cst);
}

template <class T, class Scope> EVERYWHERE void counters(T *p, Scope scope) {
  BOTH_FORMS(fetch_inc, atomic_inc, acq_rel);
  BOTH_FORMS(fetch_dec, atomic_dec, seq_cst);
}

template <class T, class Scope> EVERYWHERE void pointers(T **p, Scope scope) {
  extremes(p, scope);
  p[1] = scoped::make_atomic_ref(*p, scope).fetch_add(2, scoped::acquire);
  scoped::atomic_sub(p, 2, scoped::release, scope);
}

template <class Scope> EVERYWHERE void fences(Scope scope) {
  scoped::atomic_thread_fence(scoped::relaxed, scope);
  scoped::atomic_thread_fence(scoped::acquire, scope);
  scoped::atomic_thread_fence(scoped::release, scope);
  scoped::atomic_thread_fence(scoped::acq_rel, scope);
  scoped::atomic_thread_fence(scoped::seq_cst, scope);
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
#define WIDEST device
#else
#define WIDEST system
#endif

// A kernel for each use, because compilers are slow on one large function.
#ifdef __CUDACC_RTC__
#define USE(group, T, scope)                                                                       \
  KERNEL void group##Kernel(T *p) { group(p, scoped::scope); }
#else
#define USE(group, T, scope)                                                                       \
  KERNEL void group##Kernel(T *p) { group(p, scoped::scope); }                                     \
  void group##OnHost(T *p) { group(p, scoped::scope); }
#endif

USE(copies, bool, block)
USE(copies, Bytes<2>, WIDEST)
USE(copies, float, device)
USE(copies, void *, WIDEST)
USE(numbers, signed char, device)
USE(numbers, char16_t, block)
USE(numbers, int, WIDEST)
USE(numbers, unsigned long, block)
USE(numbers, float, block)
USE(numbers, double, WIDEST)
USE(bits, bool, device)
USE(bits, Level, WIDEST)
USE(bits, long, block)
USE(extremes, bool, device)
USE(extremes, Flags, WIDEST)
USE(counters, unsigned char, WIDEST)
USE(counters, unsigned, block)
USE(counters, unsigned long long, device)
USE(pointers, const double *, device)

#ifdef __CUDACC__
USE(copies, __half2, device)
USE(numbers, __half, WIDEST)
USE(numbers, __half2, block)
USE(numbers, __nv_bfloat16, device)
USE(numbers, __nv_bfloat162, WIDEST)
USE(numbers, float2, device)
USE(numbers, double2, block)
USE(numbers, short2, device)
USE(bits, uint4, WIDEST)
#endif

#if !defined(__HIP__) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900)
USE(copies, Bytes<16>, WIDEST)
USE(numbers, unsigned, cluster)
#endif

KERNEL void fencesKernel() {
  fences(scoped::block);
  fences(scoped::device);
  fences(scoped::system);
}

#ifndef __CUDACC_RTC__
int main() {
  int sums[2] = {};
  numbersOnHost(sums);
  return sums[0];
}
#endif
