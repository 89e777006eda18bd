// CUDA's attributes. They mean nothing in plain C or C++.
#pragma once
#pragma clang system_header

#ifdef __CUDA__
#define __FENCELINT_ATTRIBUTE(...) __attribute__((__VA_ARGS__))
#else
#define __FENCELINT_ATTRIBUTE(...)
#endif
#define __host__ __FENCELINT_ATTRIBUTE(host)
#define __device__ __FENCELINT_ATTRIBUTE(device)
#define __global__ __FENCELINT_ATTRIBUTE(global)
#define __shared__ __FENCELINT_ATTRIBUTE(shared)
#define __constant__ __FENCELINT_ATTRIBUTE(constant)
#define __managed__ __FENCELINT_ATTRIBUTE(device)
#define __grid_constant__ __FENCELINT_ATTRIBUTE(grid_constant)
#define __launch_bounds__(...) __FENCELINT_ATTRIBUTE(launch_bounds(__VA_ARGS__))
#define __cluster_dims__(...) __FENCELINT_ATTRIBUTE(cluster_dims(__VA_ARGS__))
#define __maxnreg__(...)
#define __inline_hint__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(_Bytes) __attribute__((aligned(_Bytes)))
#define __builtin_align__(_Bytes) __align__(_Bytes)
#define CUDARTAPI
#define CUDART_CB

// The runtime's headers also serve C.
#ifdef __cplusplus
#define __FENCELINT_OR(_Default) = _Default
#define __FENCELINT_C extern "C"
#else
#define __FENCELINT_OR(_Default)
#define __FENCELINT_C
#endif
#if defined(__cplusplus) && __cplusplus >= 201103L
#define __FENCELINT_CONSTEXPR constexpr
#else
#define __FENCELINT_CONSTEXPR
#endif
