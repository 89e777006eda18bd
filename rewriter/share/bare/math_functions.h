// The overloads of the device's arithmetic that Clang leaves to the toolkit.
#pragma once
#pragma clang system_header

#include "cuda_runtime.h"

#ifdef __CUDA__
#define __FENCELINT_EXTREMES(_Result, _Left, _Right, _Least, _Greatest)                            \
  static inline __device__ _Result min(_Left __a, _Right __b) { return _Least(__a, __b); }         \
  static inline __device__ _Result max(_Left __a, _Right __b) { return _Greatest(__a, __b); }
#define __FENCELINT_MIXED_EXTREMES(_Narrow, _Wide, ...)                                            \
  __FENCELINT_EXTREMES(_Wide, _Narrow, _Wide, __VA_ARGS__)                                         \
  __FENCELINT_EXTREMES(_Wide, _Wide, _Narrow, __VA_ARGS__)                                         \
  __FENCELINT_EXTREMES(_Wide, _Wide, _Wide, __VA_ARGS__)
__FENCELINT_MIXED_EXTREMES(int, unsigned, umin, umax)
__FENCELINT_MIXED_EXTREMES(long, unsigned long, ullmin, ullmax)
__FENCELINT_MIXED_EXTREMES(long long, unsigned long long, ullmin, ullmax)
__FENCELINT_MIXED_EXTREMES(float, double, __nv_fmin, __nv_fmax)
__FENCELINT_EXTREMES(long, long, long, llmin, llmax)
__FENCELINT_EXTREMES(long long, long long, long long, llmin, llmax)
__FENCELINT_EXTREMES(float, float, float, fminf, fmaxf)
#undef __FENCELINT_MIXED_EXTREMES
#undef __FENCELINT_EXTREMES

// The host has these too, though its C library does not.
#define __FENCELINT_UNARY(_Name)                                                                   \
  __host__ double _Name(double);                                                                   \
  __host__ float _Name##f(float);                                                                  \
  __host__ __device__ float _Name(float);
__FENCELINT_UNARY(rsqrt)
__FENCELINT_UNARY(rcbrt)
__FENCELINT_UNARY(erfinv)
__FENCELINT_UNARY(erfcinv)
__FENCELINT_UNARY(erfcx)
__FENCELINT_UNARY(normcdf)
__FENCELINT_UNARY(normcdfinv)
#undef __FENCELINT_UNARY
__host__ __device__ float exp10(float);
__host__ __device__ float sinpi(float);
__host__ __device__ float cospi(float);
__host__ __device__ void sincos(float, float *, float *);
__host__ __device__ void sincospi(float, float *, float *);
#endif
