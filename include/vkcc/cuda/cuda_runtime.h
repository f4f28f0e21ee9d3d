/* CUDA's runtime API, for any C or C++ compiler. vkcc includes it in every CUDA file, and there it
 * also has what kernels use. docs/cuda.md is the reference. */
#pragma once
#define __CUDA_RUNTIME_H__

#if defined(__VKCC__) && !defined(__VKCC_FULL_PRELUDE__)
/* <cmath> spends more than half its time on C++17's special functions. */
#define _GLIBCXX_BITS_SPECFUN_H
#endif

#include "cuda_runtime_api.h"

#ifdef __cplusplus
#include "channel_descriptor.h"
#include "detail/typed_api.hpp"
#endif
#ifdef __VKCC__
#include "detail/prelude.hpp"
#endif
