// The commonly used part of the runtime's C interface.
#pragma once
#pragma clang system_header

#include "texture_types.h"

#define CUDART_VERSION 13000
// Projects test for the toolkit's include guard.
#define __CUDA_RUNTIME_API_H__

#define __FENCELINT_HOST __FENCELINT_C cudaError_t
// A kernel that launches kernels may call these too.
#define __FENCELINT_BOTH __FENCELINT_C __host__ __device__ cudaError_t
#define __FENCELINT_STREAM cudaStream_t __FENCELINT_OR(0)
#define __FENCELINT_KIND enum cudaMemcpyKind

__FENCELINT_C __host__ __device__ const char *cudaGetErrorName(cudaError_t);
__FENCELINT_C __host__ __device__ const char *cudaGetErrorString(cudaError_t);
__FENCELINT_BOTH cudaGetLastError(void);
__FENCELINT_BOTH cudaPeekAtLastError(void);
__FENCELINT_BOTH cudaRuntimeGetVersion(int *);
__FENCELINT_HOST cudaDriverGetVersion(int *);

__FENCELINT_BOTH cudaGetDevice(int *);
__FENCELINT_BOTH cudaGetDeviceCount(int *);
__FENCELINT_BOTH cudaDeviceGetAttribute(int *, enum cudaDeviceAttr, int);
__FENCELINT_BOTH cudaDeviceGetLimit(size_t *, enum cudaLimit);
__FENCELINT_BOTH cudaDeviceSynchronize(void);
__FENCELINT_HOST cudaSetDevice(int);
__FENCELINT_HOST cudaSetDeviceFlags(unsigned);
__FENCELINT_HOST cudaGetDeviceProperties(struct cudaDeviceProp *, int);
__FENCELINT_HOST cudaDeviceReset(void);
__FENCELINT_HOST cudaDeviceSetLimit(enum cudaLimit, size_t);
__FENCELINT_HOST cudaDeviceSetCacheConfig(enum cudaFuncCache);
__FENCELINT_HOST cudaDeviceGetStreamPriorityRange(int *, int *);
__FENCELINT_HOST cudaDeviceCanAccessPeer(int *, int, int);
__FENCELINT_HOST cudaDeviceEnablePeerAccess(int, unsigned);
__FENCELINT_HOST cudaDeviceDisablePeerAccess(int);
__FENCELINT_HOST cudaDeviceGetP2PAttribute(int *, enum cudaDeviceP2PAttr, int, int);

__FENCELINT_BOTH cudaStreamCreateWithFlags(cudaStream_t *, unsigned);
__FENCELINT_BOTH cudaStreamDestroy(cudaStream_t);
__FENCELINT_BOTH cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned __FENCELINT_OR(0));
__FENCELINT_HOST cudaStreamCreate(cudaStream_t *);
__FENCELINT_HOST cudaStreamCreateWithPriority(cudaStream_t *, unsigned, int);
__FENCELINT_HOST cudaStreamSynchronize(cudaStream_t);
__FENCELINT_HOST cudaStreamQuery(cudaStream_t);
__FENCELINT_HOST cudaStreamAddCallback(cudaStream_t, cudaStreamCallback_t, void *, unsigned);
__FENCELINT_HOST cudaStreamAttachMemAsync(cudaStream_t, void *, size_t __FENCELINT_OR(0),
                                          unsigned __FENCELINT_OR(cudaMemAttachSingle));
__FENCELINT_BOTH cudaEventCreateWithFlags(cudaEvent_t *, unsigned);
__FENCELINT_BOTH cudaEventRecord(cudaEvent_t, __FENCELINT_STREAM);
__FENCELINT_BOTH cudaEventDestroy(cudaEvent_t);
__FENCELINT_HOST cudaEventCreate(cudaEvent_t *);
__FENCELINT_HOST cudaEventSynchronize(cudaEvent_t);
__FENCELINT_HOST cudaEventQuery(cudaEvent_t);
__FENCELINT_HOST cudaEventElapsedTime(float *, cudaEvent_t, cudaEvent_t);

__FENCELINT_HOST cudaStreamBeginCapture(cudaStream_t, enum cudaStreamCaptureMode);
__FENCELINT_HOST cudaStreamEndCapture(cudaStream_t, cudaGraph_t *);
__FENCELINT_HOST cudaGraphCreate(cudaGraph_t *, unsigned);
__FENCELINT_HOST cudaGraphInstantiate(cudaGraphExec_t *, cudaGraph_t,
                                      unsigned long long __FENCELINT_OR(0));
__FENCELINT_HOST cudaGraphLaunch(cudaGraphExec_t, cudaStream_t);
__FENCELINT_HOST cudaGraphExecDestroy(cudaGraphExec_t);
__FENCELINT_HOST cudaGraphDestroy(cudaGraph_t);

__FENCELINT_BOTH cudaMalloc(void **, size_t);
__FENCELINT_BOTH cudaFree(void *);
__FENCELINT_HOST cudaMallocAsync(void **, size_t, cudaStream_t);
__FENCELINT_HOST cudaFreeAsync(void *, cudaStream_t);
__FENCELINT_HOST cudaMallocPitch(void **, size_t *, size_t, size_t);
__FENCELINT_HOST cudaMallocManaged(void **, size_t, unsigned __FENCELINT_OR(cudaMemAttachGlobal));
__FENCELINT_HOST cudaMallocHost(void **, size_t);
__FENCELINT_HOST cudaHostAlloc(void **, size_t, unsigned);
__FENCELINT_HOST cudaFreeHost(void *);
__FENCELINT_HOST cudaHostRegister(void *, size_t, unsigned);
__FENCELINT_HOST cudaHostUnregister(void *);
__FENCELINT_HOST cudaHostGetDevicePointer(void **, void *, unsigned);
__FENCELINT_HOST cudaMemGetInfo(size_t *, size_t *);
__FENCELINT_HOST cudaMemAdvise(const void *, size_t, enum cudaMemoryAdvise, struct cudaMemLocation);
__FENCELINT_HOST cudaMemPrefetchAsync(const void *, size_t, struct cudaMemLocation, unsigned,
                                      __FENCELINT_STREAM);
__FENCELINT_HOST cudaPointerGetAttributes(struct cudaPointerAttributes *, const void *);
__FENCELINT_HOST cudaIpcGetMemHandle(cudaIpcMemHandle_t *, void *);
__FENCELINT_HOST cudaIpcOpenMemHandle(void **, cudaIpcMemHandle_t, unsigned);
__FENCELINT_HOST cudaIpcCloseMemHandle(void *);
__FENCELINT_HOST cudaIpcGetEventHandle(cudaIpcEventHandle_t *, cudaEvent_t);
__FENCELINT_HOST cudaIpcOpenEventHandle(cudaEvent_t *, cudaIpcEventHandle_t);

__FENCELINT_BOTH cudaMemcpyAsync(void *, const void *, size_t, __FENCELINT_KIND,
                                 __FENCELINT_STREAM);
__FENCELINT_BOTH cudaMemsetAsync(void *, int, size_t, __FENCELINT_STREAM);
__FENCELINT_HOST cudaMemcpy(void *, const void *, size_t, __FENCELINT_KIND);
__FENCELINT_HOST cudaMemcpy2D(void *, size_t, const void *, size_t, size_t, size_t,
                              __FENCELINT_KIND);
__FENCELINT_HOST cudaMemcpy2DAsync(void *, size_t, const void *, size_t, size_t, size_t,
                                   __FENCELINT_KIND, __FENCELINT_STREAM);
__FENCELINT_HOST cudaMemcpyPeer(void *, int, const void *, int, size_t);
__FENCELINT_HOST cudaMemcpyPeerAsync(void *, int, const void *, int, size_t, __FENCELINT_STREAM);
__FENCELINT_HOST cudaMemset(void *, int, size_t);
__FENCELINT_HOST cudaMemset2D(void *, size_t, int, size_t, size_t);
__FENCELINT_HOST cudaMemcpyToSymbol(const void *, const void *, size_t, size_t __FENCELINT_OR(0),
                                    __FENCELINT_KIND __FENCELINT_OR(cudaMemcpyHostToDevice));
__FENCELINT_HOST cudaMemcpyFromSymbol(void *, const void *, size_t, size_t __FENCELINT_OR(0),
                                      __FENCELINT_KIND __FENCELINT_OR(cudaMemcpyDeviceToHost));
__FENCELINT_HOST cudaMemcpyToSymbolAsync(const void *, const void *, size_t, size_t,
                                         __FENCELINT_KIND, __FENCELINT_STREAM);
__FENCELINT_HOST cudaMemcpyFromSymbolAsync(void *, const void *, size_t, size_t, __FENCELINT_KIND,
                                           __FENCELINT_STREAM);
__FENCELINT_HOST cudaGetSymbolAddress(void **, const void *);

__FENCELINT_HOST cudaMalloc3D(struct cudaPitchedPtr *, struct cudaExtent);
__FENCELINT_HOST cudaMallocArray(cudaArray_t *, const struct cudaChannelFormatDesc *, size_t,
                                 size_t __FENCELINT_OR(0), unsigned __FENCELINT_OR(0));
__FENCELINT_HOST cudaMalloc3DArray(cudaArray_t *, const struct cudaChannelFormatDesc *,
                                   struct cudaExtent, unsigned __FENCELINT_OR(0));
__FENCELINT_HOST cudaFreeArray(cudaArray_t);
__FENCELINT_HOST cudaMemcpy3D(const struct cudaMemcpy3DParms *);
__FENCELINT_HOST cudaMemcpyToArray(cudaArray_t, size_t, size_t, const void *, size_t,
                                   __FENCELINT_KIND);
__FENCELINT_HOST cudaMemcpy2DToArray(cudaArray_t, size_t, size_t, const void *, size_t, size_t,
                                     size_t, __FENCELINT_KIND);
__FENCELINT_HOST cudaMemcpy2DFromArray(void *, size_t, cudaArray_const_t, size_t, size_t, size_t,
                                       size_t, __FENCELINT_KIND);
__FENCELINT_HOST cudaCreateTextureObject(cudaTextureObject_t *, const struct cudaResourceDesc *,
                                         const struct cudaTextureDesc *,
                                         const struct cudaResourceViewDesc *);
__FENCELINT_HOST cudaDestroyTextureObject(cudaTextureObject_t);
__FENCELINT_HOST cudaCreateSurfaceObject(cudaSurfaceObject_t *, const struct cudaResourceDesc *);
__FENCELINT_HOST cudaDestroySurfaceObject(cudaSurfaceObject_t);

__FENCELINT_HOST cudaLaunchKernel(const void *, dim3, dim3, void **, size_t, cudaStream_t);
__FENCELINT_HOST cudaLaunchCooperativeKernel(const void *, dim3, dim3, void **, size_t,
                                             cudaStream_t);
__FENCELINT_HOST cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t, void *);
__FENCELINT_HOST cudaFuncSetAttribute(const void *, enum cudaFuncAttribute, int);
__FENCELINT_HOST cudaFuncSetCacheConfig(const void *, enum cudaFuncCache);
__FENCELINT_BOTH cudaFuncGetAttributes(struct cudaFuncAttributes *, const void *);
__FENCELINT_BOTH cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *, const void *, int, size_t);
