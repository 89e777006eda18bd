// The device's C library, and the intrinsics that Clang leaves to the toolkit.
#pragma once
#pragma clang system_header

#include "cuda_runtime.h"

#ifdef __CUDA__
extern "C" {
__device__ int printf(const char *, ...);
__device__ int vprintf(const char *, const char *);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ void __assertfail(const char *, const char *, unsigned, const char *, size_t);
__device__ void __assert_fail(const char *, const char *, unsigned, const char *);
}
namespace std {
using ::free;
using ::malloc;
} // namespace std

#define __FENCELINT_SPACE(_Name, _Space)                                                           \
  __device__ unsigned __is##_Name(const void *);                                                   \
  __device__ size_t __cvta_generic_to_##_Space(const void *);                                      \
  __device__ void *__cvta_##_Space##_to_generic(size_t);
__FENCELINT_SPACE(Global, global)
__FENCELINT_SPACE(Shared, shared)
__FENCELINT_SPACE(Constant, constant)
__FENCELINT_SPACE(Local, local)
#undef __FENCELINT_SPACE

// The prelude sets this for the architectures that lack them.
#ifndef __SM_61_INTRINSICS_HPP__
#define __FENCELINT_DOT_PRODUCTS(_Tp, _Bytes, _Shorts)                                             \
  __device__ _Tp __dp4a(_Tp, _Tp, _Tp);                                                            \
  __device__ _Tp __dp4a(_Bytes, _Bytes, _Tp);                                                      \
  __device__ _Tp __dp2a_lo(_Tp, _Tp, _Tp);                                                         \
  __device__ _Tp __dp2a_lo(_Shorts, _Bytes, _Tp);                                                  \
  __device__ _Tp __dp2a_hi(_Tp, _Tp, _Tp);                                                         \
  __device__ _Tp __dp2a_hi(_Shorts, _Bytes, _Tp);
__FENCELINT_DOT_PRODUCTS(int, char4, short2)
__FENCELINT_DOT_PRODUCTS(unsigned, uchar4, ushort2)
#undef __FENCELINT_DOT_PRODUCTS
#endif
#endif
