// What the compiler and the processor of this compilation pass offer.

#ifndef _SCOPED_DETAIL_TARGET_H
#define _SCOPED_DETAIL_TARGET_H

#if defined(__HIP__)
#define _SCOPED_INLINE __attribute__((__host__, __device__, __always_inline__)) inline
#elif defined(__CUDACC_RTC__)
#define _SCOPED_INLINE __device__ __forceinline__
#elif defined(__CUDACC__)
#define _SCOPED_INLINE __host__ __device__ __forceinline__
#else
#define _SCOPED_INLINE inline
#endif

#if defined(__CUDACC__) && !defined(__HIP__)
#define _SCOPED_CUDA_SOURCE 1
#else
#define _SCOPED_CUDA_SOURCE 0
#endif

#if _SCOPED_CUDA_SOURCE && defined(__CUDA_ARCH__)
#define _SCOPED_ON_NVIDIA 1
#else
#define _SCOPED_ON_NVIDIA 0
#endif

#if defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__)
#define _SCOPED_ON_AMD 1
#else
#define _SCOPED_ON_AMD 0
#endif

#if _SCOPED_ON_NVIDIA

#define _SCOPED_DEVICE __device__ __forceinline__

// __CUDA_ARCH__ decides what is allowed, and _SCOPED_ARCH which instructions do it.
#if defined(SCOPED_FALLBACK_ARCH) && SCOPED_FALLBACK_ARCH < __CUDA_ARCH__
#define _SCOPED_ARCH SCOPED_FALLBACK_ARCH
#else
#define _SCOPED_ARCH __CUDA_ARCH__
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

// An analyser reports these limits itself, and cannot do so in a file that fails to compile.
#if _SCOPED_ON_NVIDIA && !defined(__clang_analyzer__) && !defined(__FENCELINT__)
#ifdef _WIN32
#define _SCOPED_HAS_SYSTEM_SCOPE (__CUDA_ARCH__ >= 700)
#else // sm_62 is a Tegra.
#define _SCOPED_HAS_SYSTEM_SCOPE (__CUDA_ARCH__ >= 600 && __CUDA_ARCH__ != 620)
#endif
#define _SCOPED_HAS_CLUSTERS (__CUDA_ARCH__ >= 900)
#define _SCOPED_HAS_16_BYTES (__CUDA_ARCH__ >= 900)
#else
#define _SCOPED_HAS_SYSTEM_SCOPE 1
#define _SCOPED_HAS_CLUSTERS 1
#define _SCOPED_HAS_16_BYTES (!_SCOPED_ON_AMD)
#endif

#endif
