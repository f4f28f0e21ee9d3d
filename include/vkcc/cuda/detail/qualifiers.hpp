// CUDA's predefined macros and qualifiers, and the macros that the other headers here share.
#pragma once

#include "../../detail/builtins.hpp"

#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 4
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define CUDART_VERSION 12040
#ifndef __CUDA_ARCH__
#define __CUDA_ARCH__ 750
#endif
#ifndef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ __CUDA_ARCH__
#endif

// Programs test the include guards of NVIDIA's headers.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__

#define __global__ __attribute__((annotate("vkcc.kernel")))
#define __device__ __attribute__((annotate("vkcc.device")))
#define __constant__ __attribute__((annotate("vkcc.constant")))
#define __host__ __attribute__((annotate("vkcc.host")))
#define __shared__ __attribute__((vkcc_shared))
#define __managed__ __device__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __inline_hint__
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(registers)
#define __cluster_dims__(...)
#define CUDARTAPI
#define CUDART_CB

/// Starts a function with CUDA's exact parameters. As a template it is not compiled unless it is
/// called, and it gives way to a program's own definition, as of `atomicAdd` for double.
#define VKCC_CUDA_FUNCTION template <int = 0> inline

/// Marks a function that a kernel must not reach.
#define VKCC_CUDA_REFUSED(text) __attribute__((annotate("vkcc.refused", text)))
