/* CUDA's qualifiers. To any compiler but vkcc they mean nothing. */
#pragma once
/* The names are CUDA's. */
/* NOLINTBEGIN(*-reserved-identifier) */

#ifdef __VKCC__
#include "detail/qualifiers.hpp"
#else
#define __global__
#define __device__
#define __constant__
#define __host__
#define __shared__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define VKCC_CUDA_REFUSED(text)
#endif

#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __inline_hint__
#define __cudart_builtin__
#define __device_builtin__
#define CUDARTAPI
#define CUDART_CB

/* Starts a function with CUDA's exact parameters. As a template it is not compiled unless it is
 * called, and it gives way to a program's own definition, as of `atomicAdd` for double. */
#define VKCC_CUDA_FUNCTION template <int = 0> inline

/* Starts a small function that C can call too. */
#ifdef __cplusplus
#define VKCC_CUDA_INLINE inline
#else
#define VKCC_CUDA_INLINE static __inline__
#endif
/* NOLINTEND(*-reserved-identifier) */
