// The DPX intrinsics: minima and maxima of words, or of both halves of a word. Sums wrap round, and
// `_relu` raises a negative result to 0.
#pragma once

#include "../host_defines.h"

namespace vkcc::cuda::dpx {

/// Whether `a` is the one that is chosen. It wins a tie.
template <bool Greatest, class T> bool first_wins(T a, T b) { return Greatest ? a >= b : a <= b; }

template <bool Greatest, class T> unsigned extreme(unsigned a, unsigned b) {
  const unsigned low = first_wins<Greatest, T>(a, b) ? a : b;
  if (sizeof(T) == 4)
    return low;
  const unsigned high = first_wins<Greatest, T>(a >> 16, b >> 16) ? a : b;
  return (high & 0xffff0000) | (low & 0xffff);
}

template <class T> unsigned sum(unsigned a, unsigned b) {
  return sizeof(T) == 4 ? a + b : ((a & 0xffff0000) + (b & 0xffff0000)) | ((a + b) & 0xffff);
}

} // namespace vkcc::cuda::dpx

// clang-format off

/// `Word` holds one or two `Part`s.
#define VKCC_CUDA_DPX_OF_THREE(name, greatest, suffix, Word, Part)                                 \
  VKCC_CUDA_FUNCTION Word __vi##name##3##suffix(Word a, Word b, Word c) {                          \
    using vkcc::cuda::dpx::extreme;                                                                \
    return extreme<greatest, Part>(extreme<greatest, Part>(a, b), c);                              \
  }                                                                                                \
  VKCC_CUDA_FUNCTION Word __viadd##name##suffix(Word a, Word b, Word c) {                          \
    return vkcc::cuda::dpx::extreme<greatest, Part>(vkcc::cuda::dpx::sum<Part>(a, b), c);          \
  }
#define VKCC_CUDA_DPX_RELU(name, greatest, suffix, Word, Part)                                     \
  VKCC_CUDA_FUNCTION Word __vi##name##suffix##_relu(Word a, Word b) {                              \
    using vkcc::cuda::dpx::extreme;                                                                \
    return extreme<true, Part>(extreme<greatest, Part>(a, b), 0);                                  \
  }                                                                                                \
  VKCC_CUDA_FUNCTION Word __vi##name##3##suffix##_relu(Word a, Word b, Word c) {                   \
    return vkcc::cuda::dpx::extreme<true, Part>(__vi##name##3##suffix(a, b, c), 0);                \
  }                                                                                                \
  VKCC_CUDA_FUNCTION Word __viadd##name##suffix##_relu(Word a, Word b, Word c) {                   \
    return vkcc::cuda::dpx::extreme<true, Part>(__viadd##name##suffix(a, b, c), 0);                \
  }

#define VKCC_CUDA_DPX_WORD(name, greatest, suffix, Word)                                           \
  VKCC_CUDA_DPX_OF_THREE(name, greatest, suffix, Word, Word)                                       \
  VKCC_CUDA_FUNCTION Word __vib##name##suffix(Word a, Word b, bool *first) {                       \
    *first = vkcc::cuda::dpx::first_wins<greatest, Word>(a, b);                                    \
    return vkcc::cuda::dpx::extreme<greatest, Word>(a, b);                                         \
  }
#define VKCC_CUDA_DPX_HALVES(name, greatest, suffix, Part)                                         \
  VKCC_CUDA_DPX_OF_THREE(name, greatest, suffix, unsigned, Part)                                   \
  VKCC_CUDA_FUNCTION unsigned __vib##name##suffix(unsigned a, unsigned b, bool *high, bool *low) { \
    *high = vkcc::cuda::dpx::first_wins<greatest, Part>(a >> 16, b >> 16);                         \
    *low = vkcc::cuda::dpx::first_wins<greatest, Part>(a, b);                                      \
    return vkcc::cuda::dpx::extreme<greatest, Part>(a, b);                                         \
  }

#define VKCC_CUDA_DPX(name, greatest)                                                              \
  VKCC_CUDA_DPX_WORD(name, greatest, _s32, int)                                                    \
  VKCC_CUDA_DPX_WORD(name, greatest, _u32, unsigned)                                               \
  VKCC_CUDA_DPX_HALVES(name, greatest, _s16x2, short)                                              \
  VKCC_CUDA_DPX_HALVES(name, greatest, _u16x2, unsigned short)                                     \
  VKCC_CUDA_DPX_RELU(name, greatest, _s32, int, int)                                               \
  VKCC_CUDA_DPX_RELU(name, greatest, _s16x2, unsigned, short)

// clang-format on

VKCC_CUDA_DPX(max, true)
VKCC_CUDA_DPX(min, false)
