/* The C functions of CUDA's runtime API that vkcc has. docs/cuda-programs.md is the reference. */
#pragma once
/* The names are CUDA's. */
/* NOLINTBEGIN(*-naming, *-reserved-identifier, modernize-use-nullptr) */
#define __CUDA_RUNTIME_API_H__
#define CUDART_VERSION 12040

#include "driver_types.h"
#include "library_types.h"
#include "surface_types.h"
#include "texture_types.h"

#ifdef __cplusplus
#define VKCC_CUDA_DEFAULT(value) = value
extern "C" {
#else
#define VKCC_CUDA_DEFAULT(value)
#endif
#define VKCC_CUDA_STREAM cudaStream_t stream VKCC_CUDA_DEFAULT(0)

/* Follows a function that uses the default stream, and so has a second symbol. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define VKCC_CUDA_PER_THREAD(name) __asm__(#name "_ptsz")
#else
#define VKCC_CUDA_PER_THREAD(name)
#endif
#define VKCC_CUDA_STREAMED(name, parameters) cudaError_t name parameters VKCC_CUDA_PER_THREAD(name)

/* What `kernel<<<...>>>(...)` calls. */
VKCC_CUDA_REFUSED("a kernel cannot make a device-side launch; launch it from the host, or call a "
                  "__device__ function")
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared VKCC_CUDA_DEFAULT(0),
                                     VKCC_CUDA_STREAM)
    VKCC_CUDA_PER_THREAD(__cudaPushCallConfiguration);
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                       cudaStream_t *stream);

#ifdef __VKCC__
#pragma clang attribute push(                                                                      \
    VKCC_CUDA_REFUSED("a kernel cannot call CUDA's runtime API; call it from the host"),           \
    apply_to = function)
#endif

/* Errors and versions */

cudaError_t cudaGetLastError(void);
cudaError_t cudaPeekAtLastError(void);
const char *cudaGetErrorName(cudaError_t error);
const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaRuntimeGetVersion(int *version);
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

/* Devices */

cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDevice(int *device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags);
cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted);
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device);
cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device);
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaGetDeviceFlags(unsigned *flags);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadExit(void);
cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit);
cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache preference);
cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *preference);
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig banks);
cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *banks);
cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer);
cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute, int device,
                                      int peer);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer);

/* Allocation */

cudaError_t cudaMalloc(void **pointer, size_t size);
cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height);
cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent);
cudaError_t cudaMallocManaged(void **pointer, size_t size,
                              unsigned flags VKCC_CUDA_DEFAULT(cudaMemAttachGlobal));
cudaError_t cudaFree(void *pointer);
cudaError_t cudaMallocHost(void **pointer, size_t size);
cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags);
cudaError_t cudaFreeHost(void *pointer);
cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags);
cudaError_t cudaHostUnregister(void *pointer);
cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned flags);
cudaError_t cudaHostGetFlags(unsigned *flags, void *pointer);
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer);
cudaError_t cudaMemGetInfo(size_t *available, size_t *total);
cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                          int device);
VKCC_CUDA_STREAMED(cudaMemPrefetchAsync,
                   (const void *pointer, size_t size, int device, VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaStreamAttachMemAsync,
                   (cudaStream_t stream, void *pointer, size_t size VKCC_CUDA_DEFAULT(0),
                    unsigned flags VKCC_CUDA_DEFAULT(cudaMemAttachSingle)));
cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol);
cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol);

VKCC_CUDA_STREAMED(cudaMallocAsync, (void **pointer, size_t size, cudaStream_t stream));
VKCC_CUDA_STREAMED(cudaMallocFromPoolAsync,
                   (void **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream));
VKCC_CUDA_STREAMED(cudaFreeAsync, (void *pointer, cudaStream_t stream));
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device);
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device);
cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties);
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                    void *value);
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                    void *value);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t size);
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *list,
                                 size_t count);
cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 struct cudaMemLocation *location);
cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value);
cudaError_t cudaDeviceSetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value);
cudaError_t cudaDeviceGraphMemTrim(int device);

/* Copies and fills */

VKCC_CUDA_STREAMED(cudaMemcpy, (void *to, const void *from, size_t size, enum cudaMemcpyKind kind));
VKCC_CUDA_STREAMED(cudaMemcpyAsync, (void *to, const void *from, size_t size,
                                     enum cudaMemcpyKind kind, VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaMemcpy2D, (void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                  size_t width, size_t height, enum cudaMemcpyKind kind));
VKCC_CUDA_STREAMED(cudaMemcpy2DAsync,
                   (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                    size_t height, enum cudaMemcpyKind kind, VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaMemcpy3D, (const struct cudaMemcpy3DParms *copy));
VKCC_CUDA_STREAMED(cudaMemcpy3DAsync, (const struct cudaMemcpy3DParms *copy, VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaMemcpyPeer,
                   (void *to, int to_device, const void *from, int from_device, size_t size));
VKCC_CUDA_STREAMED(cudaMemcpyPeerAsync, (void *to, int to_device, const void *from, int from_device,
                                         size_t size, VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaMemcpyToSymbol,
                   (const void *symbol, const void *from, size_t size,
                    size_t offset VKCC_CUDA_DEFAULT(0),
                    enum cudaMemcpyKind kind VKCC_CUDA_DEFAULT(cudaMemcpyHostToDevice)));
VKCC_CUDA_STREAMED(cudaMemcpyToSymbolAsync,
                   (const void *symbol, const void *from, size_t size, size_t offset,
                    enum cudaMemcpyKind kind, VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaMemcpyFromSymbol,
                   (void *to, const void *symbol, size_t size, size_t offset VKCC_CUDA_DEFAULT(0),
                    enum cudaMemcpyKind kind VKCC_CUDA_DEFAULT(cudaMemcpyDeviceToHost)));
VKCC_CUDA_STREAMED(cudaMemcpyFromSymbolAsync,
                   (void *to, const void *symbol, size_t size, size_t offset,
                    enum cudaMemcpyKind kind, VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaMemset, (void *pointer, int value, size_t size));
VKCC_CUDA_STREAMED(cudaMemsetAsync, (void *pointer, int value, size_t size, VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaMemset2D,
                   (void *pointer, size_t pitch, int value, size_t width, size_t height));
VKCC_CUDA_STREAMED(cudaMemset2DAsync, (void *pointer, size_t pitch, int value, size_t width,
                                       size_t height, VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaMemset3D,
                   (struct cudaPitchedPtr pointer, int value, struct cudaExtent extent));
VKCC_CUDA_STREAMED(cudaMemset3DAsync, (struct cudaPitchedPtr pointer, int value,
                                       struct cudaExtent extent, VKCC_CUDA_STREAM));

/* Arrays, textures and surfaces */

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind);
cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *channels,
                            size_t width, size_t height VKCC_CUDA_DEFAULT(0),
                            unsigned flags VKCC_CUDA_DEFAULT(0));
cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *channels,
                              struct cudaExtent extent, unsigned flags VKCC_CUDA_DEFAULT(0));
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                     const struct cudaChannelFormatDesc *channels,
                                     struct cudaExtent extent, unsigned levels,
                                     unsigned flags VKCC_CUDA_DEFAULT(0));
cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level);
cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *channels, struct cudaExtent *extent,
                             unsigned *flags, cudaArray_t array);
cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *channels, cudaArray_const_t array);
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap);

/* In these copies, x and the width are in bytes. */
#define VKCC_CUDA_TO_ARRAY cudaArray_t to, size_t to_x, size_t to_y
#define VKCC_CUDA_FROM_ARRAY cudaArray_const_t from, size_t from_x, size_t from_y
#define VKCC_CUDA_RECTANGLE size_t width, size_t height, enum cudaMemcpyKind kind
#define VKCC_CUDA_RUN size_t size, enum cudaMemcpyKind kind
VKCC_CUDA_STREAMED(cudaMemcpy2DToArray,
                   (VKCC_CUDA_TO_ARRAY, const void *from, size_t from_pitch, VKCC_CUDA_RECTANGLE));
VKCC_CUDA_STREAMED(cudaMemcpy2DToArrayAsync,
                   (VKCC_CUDA_TO_ARRAY, const void *from, size_t from_pitch, VKCC_CUDA_RECTANGLE,
                    VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaMemcpy2DFromArray,
                   (void *to, size_t to_pitch, VKCC_CUDA_FROM_ARRAY, VKCC_CUDA_RECTANGLE));
VKCC_CUDA_STREAMED(cudaMemcpy2DFromArrayAsync, (void *to, size_t to_pitch, VKCC_CUDA_FROM_ARRAY,
                                                VKCC_CUDA_RECTANGLE, VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaMemcpy2DArrayToArray,
                   (VKCC_CUDA_TO_ARRAY, VKCC_CUDA_FROM_ARRAY,
                    VKCC_CUDA_RECTANGLE VKCC_CUDA_DEFAULT(cudaMemcpyDeviceToDevice)));
VKCC_CUDA_STREAMED(cudaMemcpyToArray, (VKCC_CUDA_TO_ARRAY, const void *from, VKCC_CUDA_RUN));
VKCC_CUDA_STREAMED(cudaMemcpyToArrayAsync,
                   (VKCC_CUDA_TO_ARRAY, const void *from, VKCC_CUDA_RUN, VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaMemcpyFromArray, (void *to, VKCC_CUDA_FROM_ARRAY, VKCC_CUDA_RUN));
VKCC_CUDA_STREAMED(cudaMemcpyFromArrayAsync,
                   (void *to, VKCC_CUDA_FROM_ARRAY, VKCC_CUDA_RUN, VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaMemcpyArrayToArray,
                   (VKCC_CUDA_TO_ARRAY, VKCC_CUDA_FROM_ARRAY,
                    VKCC_CUDA_RUN VKCC_CUDA_DEFAULT(cudaMemcpyDeviceToDevice)));
#undef VKCC_CUDA_TO_ARRAY
#undef VKCC_CUDA_FROM_ARRAY
#undef VKCC_CUDA_RECTANGLE
#undef VKCC_CUDA_RUN
VKCC_CUDA_STREAMED(cudaMemcpy3DPeer, (const struct cudaMemcpy3DPeerParms *copy));
VKCC_CUDA_STREAMED(cudaMemcpy3DPeerAsync,
                   (const struct cudaMemcpy3DPeerParms *copy, VKCC_CUDA_STREAM));

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *modes,
                                    const struct cudaResourceViewDesc *view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *modes,
                                            cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectResourceViewDesc(struct cudaResourceViewDesc *view,
                                                 cudaTextureObject_t texture);
cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *width,
                                                 const struct cudaChannelFormatDesc *channels,
                                                 int device);

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const struct cudaResourceDesc *resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);
cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaSurfaceObject_t surface);

/* Streams and events */

cudaError_t cudaStreamCreate(cudaStream_t *stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
VKCC_CUDA_STREAMED(cudaStreamGetFlags, (cudaStream_t stream, unsigned *flags));
VKCC_CUDA_STREAMED(cudaStreamGetPriority, (cudaStream_t stream, int *priority));
/* These two are hints about a cache that Vulkan does not let us control. */
VKCC_CUDA_STREAMED(cudaStreamSetAttribute, (cudaStream_t stream, cudaStreamAttrID attribute,
                                            const cudaStreamAttrValue *value));
cudaError_t cudaCtxResetPersistingL2Cache(void);
VKCC_CUDA_STREAMED(cudaStreamGetId, (cudaStream_t stream, unsigned long long *id));
VKCC_CUDA_STREAMED(cudaStreamSynchronize, (cudaStream_t stream));
VKCC_CUDA_STREAMED(cudaStreamQuery, (cudaStream_t stream));
VKCC_CUDA_STREAMED(cudaStreamWaitEvent,
                   (cudaStream_t stream, cudaEvent_t event, unsigned flags VKCC_CUDA_DEFAULT(0)));
VKCC_CUDA_STREAMED(cudaStreamAddCallback, (cudaStream_t stream, cudaStreamCallback_t callback,
                                           void *user, unsigned flags));
VKCC_CUDA_STREAMED(cudaLaunchHostFunc, (cudaStream_t stream, cudaHostFn_t function, void *user));

cudaError_t cudaEventCreate(cudaEvent_t *event);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
VKCC_CUDA_STREAMED(cudaEventRecord, (cudaEvent_t event, VKCC_CUDA_STREAM));
VKCC_CUDA_STREAMED(cudaEventRecordWithFlags,
                   (cudaEvent_t event, VKCC_CUDA_STREAM, unsigned flags VKCC_CUDA_DEFAULT(0)));
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end);

/* Kernels */

VKCC_CUDA_STREAMED(cudaLaunchKernel, (const void *kernel, dim3 grid, dim3 block, void **arguments,
                                      size_t shared, cudaStream_t stream));
VKCC_CUDA_STREAMED(cudaLaunchKernelExC,
                   (const cudaLaunchConfig_t *config, const void *kernel, void **arguments));
VKCC_CUDA_STREAMED(cudaLaunchCooperativeKernel,
                   (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
                    cudaStream_t stream));
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel);
cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value);
cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache preference);
cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig banks);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int threads, size_t shared,
                                                                   unsigned flags);
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared, const void *kernel,
                                                      int blocks, int threads);

/* Capturing graphs */

VKCC_CUDA_STREAMED(cudaStreamBeginCapture, (cudaStream_t stream, enum cudaStreamCaptureMode mode));
VKCC_CUDA_STREAMED(cudaStreamBeginCaptureToGraph,
                   (cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *after,
                    const cudaGraphEdgeData *edges, size_t count, enum cudaStreamCaptureMode mode));
VKCC_CUDA_STREAMED(cudaStreamEndCapture, (cudaStream_t stream, cudaGraph_t *graph));
VKCC_CUDA_STREAMED(cudaStreamIsCapturing,
                   (cudaStream_t stream, enum cudaStreamCaptureStatus *status));
VKCC_CUDA_STREAMED(cudaStreamGetCaptureInfo,
                   (cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                    unsigned long long *id VKCC_CUDA_DEFAULT(0),
                    cudaGraph_t *graph VKCC_CUDA_DEFAULT(0),
                    const cudaGraphNode_t **after VKCC_CUDA_DEFAULT(0),
                    size_t *count VKCC_CUDA_DEFAULT(0)));
VKCC_CUDA_STREAMED(cudaStreamUpdateCaptureDependencies,
                   (cudaStream_t stream, cudaGraphNode_t *after, size_t count,
                    unsigned flags VKCC_CUDA_DEFAULT(0)));
cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode);

/* Building graphs */

#define VKCC_CUDA_NEW_NODE                                                                         \
  cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags);
cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphAddKernelNode(VKCC_CUDA_NEW_NODE, const struct cudaKernelNodeParams *launch);
cudaError_t cudaGraphAddMemcpyNode(VKCC_CUDA_NEW_NODE, const struct cudaMemcpy3DParms *copy);
cudaError_t cudaGraphAddMemcpyNode1D(VKCC_CUDA_NEW_NODE, void *to, const void *from, size_t size,
                                     enum cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemcpyNodeToSymbol(VKCC_CUDA_NEW_NODE, const void *symbol, const void *from,
                                           size_t size, size_t offset, enum cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(VKCC_CUDA_NEW_NODE, void *to, const void *symbol,
                                             size_t size, size_t offset, enum cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemsetNode(VKCC_CUDA_NEW_NODE, const struct cudaMemsetParams *fill);
cudaError_t cudaGraphAddHostNode(VKCC_CUDA_NEW_NODE, const struct cudaHostNodeParams *call);
cudaError_t cudaGraphAddChildGraphNode(VKCC_CUDA_NEW_NODE, cudaGraph_t child);
cudaError_t cudaGraphAddEmptyNode(VKCC_CUDA_NEW_NODE);
cudaError_t cudaGraphAddEventRecordNode(VKCC_CUDA_NEW_NODE, cudaEvent_t event);
cudaError_t cudaGraphAddEventWaitNode(VKCC_CUDA_NEW_NODE, cudaEvent_t event);
cudaError_t cudaGraphAddMemAllocNode(VKCC_CUDA_NEW_NODE, struct cudaMemAllocNodeParams *allocation);
cudaError_t cudaGraphAddMemFreeNode(VKCC_CUDA_NEW_NODE, void *pointer);
cudaError_t cudaGraphAddNode(VKCC_CUDA_NEW_NODE, struct cudaGraphNodeParams *work);
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned initial VKCC_CUDA_DEFAULT(0),
                                             unsigned flags VKCC_CUDA_DEFAULT(0));
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count);
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t count);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              size_t *count);
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         size_t *count);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           size_t *count);
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *found, cudaGraphNode_t original,
                                     cudaGraph_t clone);
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child);
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams *launch);
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *launch);
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, struct cudaMemcpy3DParms *copy);
cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaMemcpy3DParms *copy);
cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from,
                                           size_t size, enum cudaMemcpyKind kind);
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, struct cudaMemsetParams *fill);
cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const struct cudaMemsetParams *fill);
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, struct cudaHostNodeParams *call);
cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const struct cudaHostNodeParams *call);

/* Running graphs */

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags VKCC_CUDA_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags VKCC_CUDA_DEFAULT(0));
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec);
VKCC_CUDA_STREAMED(cudaGraphUpload, (cudaGraphExec_t exec, cudaStream_t stream));
VKCC_CUDA_STREAMED(cudaGraphLaunch, (cudaGraphExec_t exec, cudaStream_t stream));
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *result);
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *launch);
cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemcpy3DParms *copy);
cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void *to,
                                               const void *from, size_t size,
                                               enum cudaMemcpyKind kind);
cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *fill);
cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const struct cudaHostNodeParams *call);
cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned enabled);
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned *enabled);

#ifdef __VKCC__
#pragma clang attribute pop
#endif
#ifdef __cplusplus
}
#endif
/* NOLINTEND(*-naming, *-reserved-identifier, modernize-use-nullptr) */
