// What the compiler and the GPU architecture offer.

#ifndef _SCOPED_DETAIL_TARGET_H
#define _SCOPED_DETAIL_TARGET_H

#define _SCOPED_DEVICE __device__ __forceinline__

// The host pass only parses device code, and CUDA declares everything to it.
#ifdef __CUDA_ARCH__
#define _SCOPED_ARCH __CUDA_ARCH__
#else
#define _SCOPED_ARCH 9999
#endif

// Clang as the CUDA compiler, rather than as nvcc's host compiler.
#if defined(__clang__) && defined(__CUDA__)
#define _SCOPED_CLANG 1
#define _SCOPED_TOOLKIT CUDA_VERSION
#else
#define _SCOPED_CLANG 0
#define _SCOPED_TOOLKIT (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#endif

#endif
