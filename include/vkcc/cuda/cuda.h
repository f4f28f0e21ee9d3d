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
