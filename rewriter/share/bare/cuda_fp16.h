// IEEE half precision.
#pragma once
#pragma clang system_header

#include "crt/short_floats.h"

#ifdef __cplusplus
__FENCELINT_SHORT_TYPES(__half, __half2, half)
__FENCELINT_SHORT_CONVERSIONS(__half, __half2, half)
__FENCELINT_SHORT_FUNCTIONS(__half, bool, )
__FENCELINT_SHORT_FUNCTIONS(__half2, __half2, 2)
#ifndef __CUDA_NO_HALF_OPERATORS__
__FENCELINT_SHORT_OPERATORS(__half)
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
__FENCELINT_SHORT_OPERATORS(__half2)
#endif

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;

#ifdef __CUDA__
__FENCELINT_ATOMIC(atomicAdd, __half2)
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
__FENCELINT_ATOMIC(atomicAdd, __half)
#endif
#endif
#endif
