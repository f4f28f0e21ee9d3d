/* The channel descriptors of C++ types. They need only C++11. */
#pragma once
/* The names are CUDA's. */
/* NOLINTBEGIN(*-naming, *-reserved-identifier) */
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus
namespace vkcc {
namespace cuda {

constexpr cudaChannelFormatDesc channels_of(int count, int bits, cudaChannelFormatKind kind) {
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0, kind};
}

/// The normalized kinds come in threes, of 1, 2 and 4 channels, with 8 and 16 bits in turn.
inline cudaChannelFormatDesc normalized_channels(cudaChannelFormatKind kind) {
  const int position = kind - cudaChannelFormatKindUnsignedNormalized8X1;
  return position < 0 ? channels_of(0, 0, cudaChannelFormatKindNone)
                      : channels_of(1 << position % 3, 8 << position / 3 % 2, kind);
}

} // namespace cuda
} // namespace vkcc

/// A type that no array can hold has no channels.
template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return vkcc::cuda::channels_of(0, 0, cudaChannelFormatKindNone);
}

#define VKCC_CUDA_CHANNELS(T, count, kind)                                                         \
  template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() {                            \
    return vkcc::cuda::channels_of(count, 8 * sizeof(T) / (count), kind);                          \
  }
#define VKCC_CUDA_CHANNEL_FAMILY(T, vector, kind)                                                  \
  VKCC_CUDA_CHANNELS(T, 1, kind)                                                                   \
  VKCC_CUDA_CHANNELS(vector##1, 1, kind)                                                           \
  VKCC_CUDA_CHANNELS(vector##2, 2, kind)                                                           \
  VKCC_CUDA_CHANNELS(vector##4, 4, kind)
VKCC_CUDA_CHANNELS(char, 1,
                   char(-1) < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
VKCC_CUDA_CHANNEL_FAMILY(signed char, char, cudaChannelFormatKindSigned)
VKCC_CUDA_CHANNEL_FAMILY(unsigned char, uchar, cudaChannelFormatKindUnsigned)
VKCC_CUDA_CHANNEL_FAMILY(short, short, cudaChannelFormatKindSigned)
VKCC_CUDA_CHANNEL_FAMILY(unsigned short, ushort, cudaChannelFormatKindUnsigned)
VKCC_CUDA_CHANNEL_FAMILY(int, int, cudaChannelFormatKindSigned)
VKCC_CUDA_CHANNEL_FAMILY(unsigned, uint, cudaChannelFormatKindUnsigned)
VKCC_CUDA_CHANNEL_FAMILY(float, float, cudaChannelFormatKindFloat)
#undef VKCC_CUDA_CHANNEL_FAMILY
#undef VKCC_CUDA_CHANNELS

template <cudaChannelFormatKind Kind> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return vkcc::cuda::normalized_channels(Kind);
}

#define VKCC_CUDA_HALVES(name, count)                                                              \
  inline cudaChannelFormatDesc name() {                                                            \
    return vkcc::cuda::channels_of(count, 16, cudaChannelFormatKindFloat);                         \
  }
VKCC_CUDA_HALVES(cudaCreateChannelDescHalf, 1)
VKCC_CUDA_HALVES(cudaCreateChannelDescHalf1, 1)
VKCC_CUDA_HALVES(cudaCreateChannelDescHalf2, 2)
VKCC_CUDA_HALVES(cudaCreateChannelDescHalf4, 4)
#undef VKCC_CUDA_HALVES
#endif
/* NOLINTEND(*-naming, *-reserved-identifier) */
