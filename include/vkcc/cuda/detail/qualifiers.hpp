// CUDA's predefined macros, and the qualifiers that mean something to vkcc.
#pragma once

#include "../../detail/builtins.hpp"

#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 4
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#if !defined(__CUDA_ARCH__) && !defined(__VKCC_HOST__)
#define __CUDA_ARCH__ 750
#endif
#ifndef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ __CUDA_ARCH__
#endif

// Only kernels are CUDA's to clang. To it, all other functions are the host's, so none needs a mark
// and any may call any other.
#define __global__ __attribute__((__global__, annotate("vkcc.kernel")))
#define __device__ __attribute__((annotate("vkcc.device")))
#define __constant__ __attribute__((annotate("vkcc.constant")))
#define __host__ __attribute__((annotate("vkcc.host")))
#define __shared__ __attribute__((vkcc_shared))
#define __managed__ __attribute__((annotate("vkcc.device"), annotate("vkcc.managed")))
#define __grid_constant__
#if defined(__VKCC_PROGRAM__) && !defined(__VKCC_HOST__)
#define __launch_bounds__(...) __attribute__((annotate("vkcc.launch_bounds", __VA_ARGS__)))
#else
#define __launch_bounds__(...)
#endif
#define __maxnreg__(registers)
#define __cluster_dims__(...)

/// Marks a function that a kernel must not reach.
#define VKCC_CUDA_REFUSED(text) __attribute__((annotate("vkcc.refused", text)))

// nvcc hides such a lambda's type from the host, and libraries ask. Here every lambda is a plain
// one.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
