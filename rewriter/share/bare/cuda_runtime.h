// The runtime's C++ overloads.
#pragma once
#pragma clang system_header

#include "cuda_runtime_api.h"

// Projects test for the toolkit's include guard.
#define __CUDA_RUNTIME_H__

#ifdef __cplusplus
#define __FENCELINT_TYPED template <class _Tp> cudaError_t
__FENCELINT_TYPED cudaMalloc(_Tp **, size_t);
__FENCELINT_TYPED cudaMallocAsync(_Tp **, size_t, cudaStream_t);
__FENCELINT_TYPED cudaMallocPitch(_Tp **, size_t *, size_t, size_t);
__FENCELINT_TYPED cudaMallocManaged(_Tp **, size_t, unsigned = cudaMemAttachGlobal);
__FENCELINT_TYPED cudaMallocHost(_Tp **, size_t, unsigned = 0);
__FENCELINT_TYPED cudaHostAlloc(_Tp **, size_t, unsigned);
__FENCELINT_TYPED cudaHostGetDevicePointer(_Tp **, void *, unsigned);

__FENCELINT_TYPED cudaMemcpyToSymbol(const _Tp &, const void *, size_t, size_t = 0,
                                     cudaMemcpyKind = cudaMemcpyHostToDevice);
__FENCELINT_TYPED cudaMemcpyFromSymbol(void *, const _Tp &, size_t, size_t = 0,
                                       cudaMemcpyKind = cudaMemcpyDeviceToHost);
__FENCELINT_TYPED cudaMemcpyToSymbolAsync(const _Tp &, const void *, size_t, size_t = 0,
                                          cudaMemcpyKind = cudaMemcpyHostToDevice,
                                          cudaStream_t = 0);
__FENCELINT_TYPED cudaMemcpyFromSymbolAsync(void *, const _Tp &, size_t, size_t = 0,
                                            cudaMemcpyKind = cudaMemcpyDeviceToHost,
                                            cudaStream_t = 0);
__FENCELINT_TYPED cudaGetSymbolAddress(void **, const _Tp &);
__FENCELINT_TYPED cudaGetSymbolSize(size_t *, const _Tp &);

__FENCELINT_TYPED cudaLaunchKernel(_Tp *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0);
__FENCELINT_TYPED cudaLaunchCooperativeKernel(_Tp *, dim3, dim3, void **, size_t = 0,
                                              cudaStream_t = 0);
__FENCELINT_TYPED cudaFuncSetAttribute(_Tp *, cudaFuncAttribute, int);
__FENCELINT_TYPED cudaFuncSetCacheConfig(_Tp *, cudaFuncCache);
__FENCELINT_TYPED cudaFuncGetAttributes(cudaFuncAttributes *, _Tp *);
__FENCELINT_TYPED cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *, _Tp, int, size_t);
__FENCELINT_TYPED cudaOccupancyMaxPotentialBlockSize(int *, int *, _Tp, size_t = 0, int = 0);
#if __cplusplus >= 201103L
template <class... _Parameters, class... _Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *, void (*)(_Parameters...),
                               _Arguments &&...);
#endif

template <class _Tp> cudaChannelFormatDesc cudaCreateChannelDesc();
cudaError_t cudaEventCreate(cudaEvent_t *, unsigned);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *, cudaGraph_t, cudaGraphNode_t *, char *, size_t);

// The forms before CUDA 13.
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int);
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t = 0);
#undef __FENCELINT_TYPED
#endif
