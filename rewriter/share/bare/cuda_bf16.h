// The 16-bit float with a float's range.
#pragma once
#pragma clang system_header

#include "cuda_fp16.h"

#ifdef __cplusplus
__FENCELINT_SHORT_TYPES(__nv_bfloat16, __nv_bfloat162, bfloat16)
__FENCELINT_SHORT_CONVERSIONS(__nv_bfloat16, __nv_bfloat162, bfloat16)
__FENCELINT_SHORT_FUNCTIONS(__nv_bfloat16, bool, )
__FENCELINT_SHORT_FUNCTIONS(__nv_bfloat162, __nv_bfloat162, 2)
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
__FENCELINT_SHORT_OPERATORS(__nv_bfloat16)
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
__FENCELINT_SHORT_OPERATORS(__nv_bfloat162)
#endif

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#ifdef __CUDA__
__FENCELINT_ATOMIC(atomicAdd, __nv_bfloat162)
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
__FENCELINT_ATOMIC(atomicAdd, __nv_bfloat16)
#endif
#endif
#endif
