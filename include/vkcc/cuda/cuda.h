/* vkcc has no driver API. These are the types that declarations mention, and the version that
 * portable code tests. */
#pragma once

#include "driver_types.h"

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12040

typedef enum cudaError_enum { CUDA_SUCCESS } CUresult;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;

/* Any program on the driver API calls one of these, and is told why it cannot. */
#if defined(__cplusplus) && defined(__has_attribute)
#if __has_attribute(unavailable)
#define VKCC_CUDA_DRIVER(name)                                                                     \
  CUresult name(...) __attribute__((unavailable("vkcc does not have CUDA's driver API; use the "   \
                                                "runtime API")));
VKCC_CUDA_DRIVER(cuInit)
VKCC_CUDA_DRIVER(cuCtxGetCurrent)
VKCC_CUDA_DRIVER(cuDeviceGet)
VKCC_CUDA_DRIVER(cuDeviceGetAttribute)
VKCC_CUDA_DRIVER(cuGetErrorString)
VKCC_CUDA_DRIVER(cuLaunchKernel)
VKCC_CUDA_DRIVER(cuMemAlloc)
VKCC_CUDA_DRIVER(cuMemCreate)
#endif
#endif
