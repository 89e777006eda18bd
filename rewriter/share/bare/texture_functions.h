// Reading textures and surfaces through their objects.
#pragma once
#pragma clang system_header

#include "cuda_runtime.h"

#define __FENCELINT_TEXTURE(_Name, ...)                                                            \
  template <class _Tp> __device__ _Tp _Name(cudaTextureObject_t, __VA_ARGS__);                     \
  template <class _Tp> __device__ void _Name(_Tp *, cudaTextureObject_t, __VA_ARGS__);
__FENCELINT_TEXTURE(tex1Dfetch, int)
__FENCELINT_TEXTURE(tex1D, float)
__FENCELINT_TEXTURE(tex2D, float, float)
__FENCELINT_TEXTURE(tex3D, float, float, float)
__FENCELINT_TEXTURE(tex1DLod, float, float)
__FENCELINT_TEXTURE(tex2DLod, float, float, float)
__FENCELINT_TEXTURE(tex3DLod, float, float, float, float)
__FENCELINT_TEXTURE(tex1DLayered, float, int)
__FENCELINT_TEXTURE(tex2DLayered, float, float, int)
__FENCELINT_TEXTURE(tex2Dgather, float, float, int = 0)
__FENCELINT_TEXTURE(texCubemap, float, float, float)
#undef __FENCELINT_TEXTURE

#define __FENCELINT_PLACE(...)                                                                     \
  cudaSurfaceObject_t, __VA_ARGS__, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap
#define __FENCELINT_SURFACE(_Name, ...)                                                            \
  template <class _Tp> __device__ _Tp _Name##read(__FENCELINT_PLACE(__VA_ARGS__));                 \
  template <class _Tp> __device__ void _Name##read(_Tp *, __FENCELINT_PLACE(__VA_ARGS__));         \
  template <class _Tp> __device__ void _Name##write(_Tp, __FENCELINT_PLACE(__VA_ARGS__));
__FENCELINT_SURFACE(surf1D, int)
__FENCELINT_SURFACE(surf2D, int, int)
__FENCELINT_SURFACE(surf3D, int, int, int)
__FENCELINT_SURFACE(surf2DLayered, int, int, int)
#undef __FENCELINT_SURFACE
#undef __FENCELINT_PLACE
