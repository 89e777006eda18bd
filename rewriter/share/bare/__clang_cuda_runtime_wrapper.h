// What every CUDA file sees before its first line, when no toolkit is in use. It hides Clang's
// header of this name, which needs a toolkit, but includes the same device functions of Clang's, so
// that the checks meet the same definitions either way.
//
// The headers of this folder are only ever parsed. A function has a body only where the checks
// follow it, or where a project's own definition must clash with it as it does with the toolkit's.
#pragma once
#pragma clang system_header

#define __CUDACC__

// The order matters: the device's overloads come before <cmath>, and its malloc before <new>.
// clang-format off
#include <__clang_cuda_math_forward_declares.h>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <stdlib.h>
#include <string.h>

#include "cuda.h"
#include "cuda_runtime.h"
#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>

#include "device_atomic_functions.h"
#include "device_functions.h"
#include "math_functions.h"
#include "texture_functions.h"
#include <__clang_cuda_cmath.h>
#include <__clang_cuda_intrinsics.h>
#include <__clang_cuda_complex_builtins.h>
// clang-format on

#define __FENCELINT_CONVERSIONS(_Variable)                                                         \
  __device__ inline __cuda_builtin_##_Variable##_t::operator dim3() const {                        \
    return dim3(x, y, z);                                                                          \
  }                                                                                                \
  __device__ inline __cuda_builtin_##_Variable##_t::operator uint3() const {                       \
    return make_uint3(x, y, z);                                                                    \
  }
__FENCELINT_CONVERSIONS(threadIdx)
__FENCELINT_CONVERSIONS(blockIdx)
__FENCELINT_CONVERSIONS(blockDim)
__FENCELINT_CONVERSIONS(gridDim)
#undef __FENCELINT_CONVERSIONS

// What Clang calls for `kernel<<<...>>>`, on the host and on the device.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
extern "C" __device__ void *cudaGetParameterBuffer(size_t, size_t);
extern "C" __device__ cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned,
                                                   cudaStream_t);
