// CCCL's header, without the transform that it has for sm_90 and later, which needs PTX's bulk
// copies. It leaves that one out if it is told that the compiler is NVHPC, and asks nothing else.
#pragma once
#pragma GCC system_header

// What it includes must get true answers.
#include <cub/detail/detect_cuda_runtime.cuh>
#include <cub/util_device.cuh>
#include <cuda/std/bit>
#include <thrust/type_traits/is_contiguous_iterator.h>
#include <thrust/type_traits/is_trivially_relocatable.h>

#pragma push_macro("_CCCL_CUDA_COMPILER")
#undef _CCCL_CUDA_COMPILER
#define _CCCL_CUDA_COMPILER(...) 1
#include_next <cub/device/dispatch/tuning/tuning_transform.cuh>
#pragma pop_macro("_CCCL_CUDA_COMPILER")
