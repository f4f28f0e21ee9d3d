// Declarations that let host code parse. Nothing here is defined, and no argument is checked.
#pragma once

#include "c_library.hpp"
#include "vector_types.hpp"

enum cudaError {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInitializationError,
  cudaErrorCudartUnloading,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorInsufficientDriver = 35,
  cudaErrorInvalidDeviceFunction = 98,
  cudaErrorNoDevice = 100,
  cudaErrorInvalidDevice,
  cudaErrorNotReady = 600,
  cudaErrorIllegalAddress = 700,
  cudaErrorLaunchOutOfResources,
  cudaErrorPeerAccessAlreadyEnabled = 704,
  cudaErrorAssert = 710,
  cudaErrorLaunchFailure = 719,
  cudaErrorNotSupported = 801,
  cudaErrorUnknown = 999
};
using cudaError_t = cudaError;

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout
};
enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};
enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1,
  cudaDevAttrMaxBlockDimX,
  cudaDevAttrMaxGridDimX = 5,
  cudaDevAttrMaxSharedMemoryPerBlock = 8,
  cudaDevAttrWarpSize = 10,
  cudaDevAttrClockRate = 13,
  cudaDevAttrMultiProcessorCount = 16,
  cudaDevAttrComputeMode = 20,
  cudaDevAttrMemoryClockRate = 36,
  cudaDevAttrGlobalMemoryBusWidth,
  cudaDevAttrL2CacheSize,
  cudaDevAttrMaxThreadsPerMultiProcessor,
  cudaDevAttrComputeCapabilityMajor = 75,
  cudaDevAttrComputeCapabilityMinor,
  cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81,
  cudaDevAttrMaxSharedMemoryPerBlockOptin = 97
};
enum cudaDataType_t {
  CUDA_R_32F,
  CUDA_R_64F,
  CUDA_R_16F,
  CUDA_R_8I,
  CUDA_C_32F,
  CUDA_C_64F,
  CUDA_R_8U = 8,
  CUDA_R_32I = 10,
  CUDA_R_16BF = 14
};
using cudaDataType = cudaDataType_t;

enum {
  cudaEventDefault = 0,
  cudaEventBlockingSync = 1,
  cudaEventDisableTiming = 2,
  cudaStreamDefault = 0,
  cudaStreamNonBlocking = 1,
  cudaHostAllocDefault = 0,
  cudaHostAllocPortable = 1,
  cudaHostAllocMapped = 2,
  cudaHostAllocWriteCombined = 4,
  cudaHostRegisterDefault = 0,
  cudaHostRegisterMapped = 2,
  cudaMemAttachGlobal = 1,
  cudaMemAttachHost = 2,
  cudaCpuDeviceId = -1,
  cudaDeviceScheduleBlockingSync = 4,
  cudaDeviceMapHost = 8,
  cudaComputeModeProhibited = 2,
  cudaSharedmemCarveoutMaxShared = 100,
  cudaSharedMemBankSizeEightByte = 2,
  cudaStreamCaptureModeGlobal = 0,
  cudaLimitStackSize = 0,
  cudaLimitPrintfFifoSize = 1,
  cudaLimitMallocHeapSize = 2
};

using cudaStream_t = struct CUstream_st *;
using cudaEvent_t = struct CUevent_st *;
using cudaGraph_t = struct CUgraph_st *;
using cudaGraphExec_t = struct CUgraphExec_st *;
using cudaGraphNode_t = struct CUgraphNode_st *;
using cudaMemPool_t = struct CUmemPoolHandle_st *;
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin,
      sharedMemPerMultiprocessor, memPitch, textureAlignment;
  int major, minor, warpSize, multiProcessorCount, maxThreadsPerBlock, maxThreadsDim[3],
      maxGridSize[3], maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, regsPerBlock,
      regsPerMultiprocessor, clockRate, memoryClockRate, memoryBusWidth, l2CacheSize, computeMode,
      integrated, canMapHostMemory, concurrentKernels, deviceOverlap, asyncEngineCount,
      kernelExecTimeoutEnabled, unifiedAddressing, managedMemory, concurrentManagedAccess,
      cooperativeLaunch, ECCEnabled, pciBusID, pciDeviceID, pciDomainID;
};
struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;
};
struct cudaExtent {
  size_t width, height, depth;
};
struct cudaPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
};
struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  struct cudaLaunchAttribute *attrs;
  unsigned numAttrs;
};

const char *cudaGetErrorString(...), *cudaGetErrorName(...);
cudaExtent make_cudaExtent(...);
cudaPitchedPtr make_cudaPitchedPtr(...);

VKCC_CUDA_REFUSED("a kernel cannot call CUDA's runtime API; call it from the host")
cudaError_t cudaGetLastError(...), cudaPeekAtLastError(...), cudaGetDevice(...), cudaSetDevice(...),
    cudaSetDeviceFlags(...), cudaGetDeviceCount(...), cudaGetDeviceProperties(...),
    cudaDeviceGetAttribute(...), cudaDeviceSynchronize(...), cudaDeviceReset(...),
    cudaDeviceSetLimit(...), cudaDeviceGetLimit(...), cudaDeviceSetCacheConfig(...),
    cudaDeviceSetSharedMemConfig(...), cudaDeviceCanAccessPeer(...),
    cudaDeviceEnablePeerAccess(...), cudaDeviceGetStreamPriorityRange(...),
    cudaThreadSynchronize(...), cudaThreadExit(...), cudaDriverGetVersion(...),
    cudaRuntimeGetVersion(...), cudaMalloc(...), cudaMallocHost(...), cudaMallocManaged(...),
    cudaMallocPitch(...), cudaMalloc3D(...), cudaMallocAsync(...), cudaFree(...), cudaFreeHost(...),
    cudaFreeAsync(...), cudaHostAlloc(...), cudaHostRegister(...), cudaHostUnregister(...),
    cudaHostGetDevicePointer(...), cudaMemGetInfo(...), cudaMemAdvise(...),
    cudaMemPrefetchAsync(...), cudaMemcpy(...), cudaMemcpyAsync(...), cudaMemcpy2D(...),
    cudaMemcpy2DAsync(...), cudaMemcpy3D(...), cudaMemcpyPeer(...), cudaMemcpyPeerAsync(...),
    cudaMemcpyToSymbol(...), cudaMemcpyToSymbolAsync(...), cudaMemcpyFromSymbol(...),
    cudaMemcpyFromSymbolAsync(...), cudaGetSymbolAddress(...), cudaGetSymbolSize(...),
    cudaMemset(...), cudaMemsetAsync(...), cudaMemset2D(...), cudaStreamCreate(...),
    cudaStreamCreateWithFlags(...), cudaStreamCreateWithPriority(...), cudaStreamDestroy(...),
    cudaStreamSynchronize(...), cudaStreamQuery(...), cudaStreamWaitEvent(...),
    cudaStreamAddCallback(...), cudaStreamAttachMemAsync(...), cudaStreamBeginCapture(...),
    cudaStreamEndCapture(...), cudaGraphInstantiate(...), cudaGraphLaunch(...),
    cudaGraphDestroy(...), cudaGraphExecDestroy(...), cudaEventCreate(...),
    cudaEventCreateWithFlags(...), cudaEventDestroy(...), cudaEventRecord(...), cudaEventQuery(...),
    cudaEventSynchronize(...), cudaEventElapsedTime(...), cudaFuncSetAttribute(...),
    cudaFuncGetAttributes(...), cudaFuncSetCacheConfig(...), cudaFuncSetSharedMemConfig(...),
    cudaLaunchKernel(...), cudaLaunchKernelEx(...), cudaLaunchCooperativeKernel(...),
    cudaLaunchHostFunc(...), cudaOccupancyMaxActiveBlocksPerMultiprocessor(...),
    cudaOccupancyMaxPotentialBlockSize(...), cudaProfilerStart(...), cudaProfilerStop(...);
