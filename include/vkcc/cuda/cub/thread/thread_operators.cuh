// CCCL's header, and the operators that CUDA 12's CUB has besides. vkcc passes for CUDA 12.
#pragma once
#pragma GCC system_header

#include_next <cub/thread/thread_operators.cuh>

#if CUB_MAJOR_VERSION >= 3
#include <cuda/functional>

CUB_NAMESPACE_BEGIN
/// A program's own definitions in `cub` hide these.
namespace cuda12 {
using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Division = ::cuda::std::divides<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;
using Min = ::cuda::minimum<>;
using Max = ::cuda::maximum<>;
} // namespace cuda12
using namespace cuda12;
CUB_NAMESPACE_END
#endif
