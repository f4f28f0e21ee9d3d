// The C++ overloads of the runtime API, which take any pointer, a kernel or a variable. They need
// only C++11.
#pragma once

#include "../cuda_runtime_api.h"

namespace vkcc {
namespace cuda {

template <class T> void **untyped(T **pointer) { return (void **)(void *)pointer; }
template <class T> const void *symbol(const T &variable) {
  return (const void *)__builtin_addressof(variable);
}

struct fixed_shared {
  size_t bytes;
  size_t operator()(int) const { return bytes; }
};

} // namespace cuda
} // namespace vkcc

// These are static, since the default stream that they use may differ from file to file.

template <class T> static inline cudaError_t cudaMalloc(T **pointer, size_t size) {
  return cudaMalloc(vkcc::cuda::untyped(pointer), size);
}
template <class T>
static inline cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
  return cudaMallocPitch(vkcc::cuda::untyped(pointer), pitch, width, height);
}
template <class T>
static inline cudaError_t cudaMallocManaged(T **pointer, size_t size,
                                            unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged(vkcc::cuda::untyped(pointer), size, flags);
}
template <class T>
static inline cudaError_t cudaHostAlloc(T **pointer, size_t size, unsigned flags) {
  return cudaHostAlloc(vkcc::cuda::untyped(pointer), size, flags);
}
template <class T>
static inline cudaError_t cudaMallocHost(T **pointer, size_t size, unsigned flags = 0) {
  return cudaHostAlloc(vkcc::cuda::untyped(pointer), size, flags);
}
template <class T>
static inline cudaError_t cudaHostGetDevicePointer(T **on_device, void *on_host, unsigned flags) {
  return cudaHostGetDevicePointer(vkcc::cuda::untyped(on_device), on_host, flags);
}
template <class T>
static inline cudaError_t cudaMallocAsync(T **pointer, size_t size, cudaStream_t stream) {
  return cudaMallocAsync(vkcc::cuda::untyped(pointer), size, stream);
}
template <class T>
static inline cudaError_t cudaMallocAsync(T **pointer, size_t size, cudaMemPool_t pool,
                                          cudaStream_t stream) {
  return cudaMallocFromPoolAsync(vkcc::cuda::untyped(pointer), size, pool, stream);
}
template <class T>
static inline cudaError_t cudaMallocFromPoolAsync(T **pointer, size_t size, cudaMemPool_t pool,
                                                  cudaStream_t stream) {
  return cudaMallocFromPoolAsync(vkcc::cuda::untyped(pointer), size, pool, stream);
}
template <class T>
static inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T *pointer, size_t size = 0,
                                                   unsigned flags = cudaMemAttachSingle) {
  return cudaStreamAttachMemAsync(stream, (void *)pointer, size, flags);
}
template <class T>
static inline cudaError_t cudaMemAdvise(T *pointer, size_t size, cudaMemoryAdvise advice,
                                        cudaMemLocation where) {
  return cudaMemAdvise(pointer, size, advice,
                       where.type == cudaMemLocationTypeDevice ? where.id : cudaCpuDeviceId);
}
template <class T>
static inline cudaError_t cudaMemPrefetchAsync(T *pointer, size_t size, cudaMemLocation where,
                                               unsigned, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(
      pointer, size, where.type == cudaMemLocationTypeDevice ? where.id : cudaCpuDeviceId, stream);
}

template <class T>
static inline cudaError_t cudaGetSymbolAddress(void **pointer, const T &variable) {
  return cudaGetSymbolAddress(pointer, vkcc::cuda::symbol(variable));
}
template <class T> static inline cudaError_t cudaGetSymbolSize(size_t *size, const T &variable) {
  return cudaGetSymbolSize(size, vkcc::cuda::symbol(variable));
}
template <class T>
static inline cudaError_t cudaMemcpyToSymbol(const T &variable, const void *from, size_t size,
                                             size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol(vkcc::cuda::symbol(variable), from, size, offset, kind);
}
template <class T>
static inline cudaError_t
cudaMemcpyToSymbolAsync(const T &variable, const void *from, size_t size, size_t offset = 0,
                        cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
  return cudaMemcpyToSymbolAsync(vkcc::cuda::symbol(variable), from, size, offset, kind, stream);
}
template <class T>
static inline cudaError_t cudaMemcpyFromSymbol(void *to, const T &variable, size_t size,
                                               size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, vkcc::cuda::symbol(variable), size, offset, kind);
}
template <class T>
static inline cudaError_t
cudaMemcpyFromSymbolAsync(void *to, const T &variable, size_t size, size_t offset = 0,
                          cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
  return cudaMemcpyFromSymbolAsync(to, vkcc::cuda::symbol(variable), size, offset, kind, stream);
}

VKCC_CUDA_FUNCTION cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

template <class T>
static inline cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                           size_t shared = 0, cudaStream_t stream = 0) {
  return cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared, stream);
}
template <class T>
static inline cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block,
                                                      void **arguments, size_t shared = 0,
                                                      cudaStream_t stream = 0) {
  return cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, shared, stream);
}
template <class... Parameters, class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config,
                                             void (*kernel)(Parameters...),
                                             Arguments &&...arguments) {
  return [&](Parameters... values) {
    void *addresses[] = {(void *)__builtin_addressof(values)..., nullptr};
    return cudaLaunchKernelExC(config, (const void *)kernel, addresses);
  }(static_cast<Arguments &&>(arguments)...);
}
template <class T>
static inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel) {
  return cudaFuncGetAttributes(attributes, (const void *)kernel);
}
template <class T>
static inline cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}
template <class T>
static inline cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache preference) {
  return cudaFuncSetCacheConfig((const void *)kernel, preference);
}
template <class T>
static inline cudaError_t cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig banks) {
  return cudaFuncSetSharedMemConfig((const void *)kernel, banks);
}

template <class T>
static inline cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int threads, size_t shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads,
                                                       shared);
}
template <class T>
static inline cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel, int threads,
                                                       size_t shared, unsigned flags) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                threads, shared, flags);
}
template <class T>
static inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared, T *kernel,
                                                                    int blocks, int threads) {
  return cudaOccupancyAvailableDynamicSMemPerBlock(shared, (const void *)kernel, blocks, threads);
}

/// Takes the largest block among those that keep the most threads resident.
template <class Shared, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int *grid, int *block, T kernel, Shared shared_for, int limit = 0, unsigned flags = 0) {
  cudaFuncAttributes attributes;
  int device = 0, units = 0;
  if (!grid || !block)
    return cudaErrorInvalidValue;
  cudaError_t error = cudaFuncGetAttributes(&attributes, (const void *)kernel);
  if (error || (error = cudaGetDevice(&device)) ||
      (error = cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, device)))
    return error;
  *grid = *block = 0;
  const int most =
      limit > 0 && limit < attributes.maxThreadsPerBlock ? limit : attributes.maxThreadsPerBlock;
  for (int threads = most; threads > 0; threads = (threads - 1) / 32 * 32) {
    int blocks = 0;
    if ((error = cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
             &blocks, (const void *)kernel, threads, shared_for(threads), flags)))
      return error;
    if (blocks * units * threads > *grid * *block) {
      *grid = blocks * units;
      *block = threads;
    }
  }
  return cudaSuccess;
}
template <class Shared, class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid, int *block, T kernel, Shared shared_for,
                                               int limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid, block, kernel, shared_for,
                                                                 limit);
}
template <class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeWithFlags(int *grid, int *block, T kernel, size_t shared = 0,
                                            int limit = 0, unsigned flags = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
      grid, block, kernel, vkcc::cuda::fixed_shared{shared}, limit, flags);
}
template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, T kernel,
                                                             size_t shared = 0, int limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(grid, block, kernel, shared, limit);
}

template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeToSymbol(VKCC_CUDA_NEW_NODE, const T &variable,
                                                         const void *from, size_t size,
                                                         size_t offset, cudaMemcpyKind kind) {
  return cudaGraphAddMemcpyNodeToSymbol(node, graph, after, count, vkcc::cuda::symbol(variable),
                                        from, size, offset, kind);
}
template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeFromSymbol(VKCC_CUDA_NEW_NODE, void *to,
                                                           const T &variable, size_t size,
                                                           size_t offset, cudaMemcpyKind kind) {
  return cudaGraphAddMemcpyNodeFromSymbol(node, graph, after, count, to,
                                          vkcc::cuda::symbol(variable), size, offset, kind);
}

// The forms of CUDA 11, and those of CUDA 13 where a program gives no data for its edges.
VKCC_CUDA_FUNCTION cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                                    cudaGraphNode_t *culprit, char *log,
                                                    size_t log_size) {
  if (culprit)
    *culprit = nullptr;
  if (log && log_size != 0)
    *log = 0;
  return cudaGraphInstantiateWithFlags(exec, graph);
}
VKCC_CUDA_FUNCTION cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                                   cudaGraphNode_t *culprit,
                                                   cudaGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, nullptr, nullptr};
  const cudaError_t error = cudaGraphExecUpdate(exec, graph, &info);
  if (culprit)
    *culprit = info.errorNode;
  if (result)
    *result = info.result;
  return error;
}
VKCC_CUDA_FUNCTION cudaError_t cudaGraphAddDependencies(cudaGraph_t graph,
                                                        const cudaGraphNode_t *from,
                                                        const cudaGraphNode_t *to,
                                                        decltype(nullptr), size_t count) {
  return cudaGraphAddDependencies(graph, from, to, count);
}
VKCC_CUDA_FUNCTION cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph,
                                                           const cudaGraphNode_t *from,
                                                           const cudaGraphNode_t *to,
                                                           decltype(nullptr), size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, count);
}
VKCC_CUDA_FUNCTION cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from,
                                                 cudaGraphNode_t *to, decltype(nullptr),
                                                 size_t *count) {
  return cudaGraphGetEdges(graph, from, to, count);
}
VKCC_CUDA_FUNCTION cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node,
                                                            cudaGraphNode_t *nodes,
                                                            decltype(nullptr), size_t *count) {
  return cudaGraphNodeGetDependencies(node, nodes, count);
}
VKCC_CUDA_FUNCTION cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
                                                              cudaGraphNode_t *nodes,
                                                              decltype(nullptr), size_t *count) {
  return cudaGraphNodeGetDependentNodes(node, nodes, count);
}
VKCC_CUDA_FUNCTION cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                                const cudaGraphNode_t *after, decltype(nullptr),
                                                size_t count, cudaGraphNodeParams *work) {
  return cudaGraphAddNode(node, graph, after, count, work);
}
static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                   cudaStreamCaptureStatus *status,
                                                   unsigned long long *id, cudaGraph_t *graph,
                                                   const cudaGraphNode_t **after, decltype(nullptr),
                                                   size_t *count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, after, count);
}
static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                              cudaGraphNode_t *after,
                                                              decltype(nullptr), size_t count,
                                                              unsigned flags) {
  return cudaStreamUpdateCaptureDependencies(stream, after, count, flags);
}
