// Lets clangd read a CUDA file as vkcc does, with no toolkit. docs/cmake.md has the options.
#pragma once

// All functions are for both sides, those of std::exception too, which comes with this header.
#pragma clang force_cuda_host_device begin
#include <typeinfo>
#pragma clang force_cuda_host_device end

// But clang has declared `new` once for each side, and its wrapper of this header would again.
#include <new>
__attribute__((device)) void *operator new(std::size_t, void *place) noexcept;

// NOLINTBEGIN(bugprone-reserved-identifier): these names belong to the implementation.
#define __CLANG_CUDA_WRAPPERS_NEW
#define __VKCC__ 1
#define __VKCC_FULL_PRELUDE__ 1
#define CCCL_DISABLE_NVTX
#define CUB_DISABLE_CDP
#undef __CUDA__
// clang has a function of this name, for the device alone.
#define __syncthreads __vkcc_syncthreads
// NOLINTEND(bugprone-reserved-identifier)

// Only vkcc knows the attribute behind `__shared__`.
#pragma clang diagnostic ignored "-Wunknown-attributes"
#pragma clang force_cuda_host_device begin

#include "../cuda_runtime.h"

/// What clang calls for `<<<...>>>` when it has found no toolkit.
extern "C" int cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0,
                                 cudaStream_t stream = nullptr);
