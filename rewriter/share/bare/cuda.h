// The driver's version and basic types. Its functions are not declared.
#pragma once
#pragma clang system_header

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000

typedef enum cudaError_enum { CUDA_SUCCESS } CUresult;
typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
