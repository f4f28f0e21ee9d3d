// The driver API is for host code, which is ignored. Its version is what portable code tests.
#pragma once

#include "cuda_runtime.h"

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION CUDART_VERSION

enum CUresult { CUDA_SUCCESS };
using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUcontext = struct CUctx_st *;
using CUmodule = struct CUmod_st *;
using CUfunction = struct CUfunc_st *;
using CUstream = cudaStream_t;
using CUevent = cudaEvent_t;
