// How an image lies in memory, and how a kernel reads one texel of it. CUDA's textures and
// <vkcc/image.hpp> share this, and so do the hosts that lay images out.
#pragma once

#include "builtins.hpp"
#include "traits.hpp"

#include <stddef.h> // NOLINT(modernize-deprecated-headers): <cstddef> costs more to parse.

namespace vkcc::detail {

/// What a channel's bits stand for. The last four read as floats.
enum class encoding : unsigned { unsigned_integer, signed_integer, unorm, snorm, srgb, floating };

struct texel_format {
  unsigned channels; ///< 1, 2 or 4
  unsigned bits;     ///< of each channel: 8, 16 or 32
  encoding kind;

  constexpr unsigned bytes() const { return channels * bits / 8; }
};

template <class T, class = int> struct channel_type {
  using type = T;
};
template <class T> struct channel_type<T, only_if<sizeof(T::x) != 0>> {
  using type = decltype(T::x);
};
/// Of a number, or of a vector such as `float4`.
template <class T> using channel_of = typename channel_type<T>::type;
// NOLINTNEXTLINE(bugprone-sizeof-expression): a number is its own channel.
template <class T> inline constexpr unsigned channel_count = sizeof(T) / sizeof(channel_of<T>);

/// One mip level. Its slices are the depth of a volume, or else the layers, with six for a cube.
struct alignas(16) image_level {
  unsigned width, height, slices;
  unsigned pitch; ///< texels from one row to the next
};

/// Enough for a width of 131,072.
constexpr unsigned most_image_levels = 18;

struct image_layout {
  image_level level[most_image_levels];
  unsigned start[most_image_levels]; ///< the first texel of each level; 0 for the first level
  unsigned levels;
  /// The slot of a copy that the device's samplers can read, or 0: of layers, and of a volume.
  unsigned slot[2];
};

constexpr unsigned halved(unsigned extent) { return extent > 1 ? extent / 2 : 1; }

/// Lays out as many of `levels` as there can be, with rows at multiples of 16 bytes. Returns the
/// size in bytes, or 0 if the texels cannot be counted in 32 bits. No extent is 0.
constexpr unsigned long long lay_out_image(image_layout &layout, image_level size, bool is_volume,
                                           unsigned levels, unsigned texel_bytes) {
  const unsigned long long step = 16 / texel_bytes, limit = 0xffffffff;
  unsigned long long texels = 0;
  layout.levels = 0;
  for (bool more = true; more;) {
    const unsigned long long pitch = (size.width + step - 1) / step * step,
                             rows = 1ULL * size.height * size.slices;
    if (pitch > limit || rows > limit || texels + pitch * rows > limit)
      return 0;
    size.pitch = static_cast<unsigned>(pitch);
    layout.level[layout.levels] = size;
    layout.start[layout.levels++] = static_cast<unsigned>(texels);
    texels += pitch * rows;
    more = layout.levels < levels && layout.levels < most_image_levels &&
           (size.width > 1 || size.height > 1 || (is_volume && size.slices > 1));
    size = {halved(size.width), halved(size.height), is_volume ? halved(size.slices) : size.slices,
            0};
  }
  return texels * texel_bytes;
}

constexpr unsigned texel_index(const image_level &level, unsigned x, unsigned y, unsigned slice) {
  return (slice * level.height + y) * level.pitch + x;
}

/// The first Count channels of a texel, each widened to an integer of 32 bits or the bits of a
/// float.
template <int Count> struct __attribute__((may_alias, aligned(4 * Count))) texel {
  unsigned word[Count];
};

inline float float_of(unsigned word) { return __builtin_bit_cast(float, word); }
inline unsigned word_of(float value) { return __builtin_bit_cast(unsigned, value); }

// A driver's own functions are much shorter than the library's, and precise enough here.
inline float rough_log2(float x) {
#ifdef VKCC_DETAIL_DEVICE
  return __vkcc_native_log2(x);
#else
  return __builtin_log2f(x);
#endif
}
inline float rough_exp2(float x) {
#ifdef VKCC_DETAIL_DEVICE
  return __vkcc_native_exp2(x);
#else
  return __builtin_exp2f(x);
#endif
}

inline float decode_half(unsigned bits) {
  const unsigned magnitude = bits & 0x7fff;
  const unsigned small = word_of(static_cast<float>(magnitude) * (1.0F / (1 << 24)));
  const unsigned large = (magnitude << 13) + (magnitude < 0x7c00 ? 112U << 23 : 224U << 23);
  return float_of((magnitude < 0x400 ? small : large) | (bits & 0x8000) << 16);
}

/// The value of a channel of 8 or 16 bits. `stored` has been extended by its sign if it has one.
inline float decode_channel(int stored, const texel_format &format, bool is_alpha) {
  if (format.kind == encoding::floating)
    return decode_half(stored);
  // For these four sizes, n / (2^b - 1) rounds to the same float as this sum does.
  const bool is_signed = format.kind == encoding::snorm;
  const unsigned digits = format.bits - is_signed;
  const float inverse = format.bits == 8 ? (is_signed ? 1.0F / 127 : 1.0F / 255)
                                         : (is_signed ? 1.0F / 32767 : 1.0F / 65535);
  const float scaled = static_cast<float>(stored) * float_of((127 - digits) << 23);
  const float value = scaled + scaled * inverse;
  if (format.kind != encoding::srgb || is_alpha || stored == 255)
    return value < -1 ? -1 : value;
  return value <= 0.04045F ? value * (1 / 12.92F)
                           : rough_exp2(2.4F * rough_log2((value + 0.055F) * (1 / 1.055F)));
}

/// Whether texels are stored as they are read.
template <int Count> constexpr bool is_plain(const texel_format &format) {
  return format.bits == 32 && format.channels == Count;
}

/// Reads only whole words, which every device can. A channel that the format lacks gets any value.
template <int Count, bool AsFloat>
texel<Count> read_texel(const void *texels, unsigned index, const texel_format &format) {
  if (is_plain<Count>(format))
    return static_cast<const texel<Count> *>(texels)[index];
  const bool is_signed = format.kind == encoding::signed_integer || format.kind == encoding::snorm;
  const unsigned spare = 32 - format.bits;
  const size_t first = size_t{index} * format.bytes();
  texel<Count> read;
  VKCC_DETAIL_UNROLL
  for (unsigned channel = 0; channel < Count; ++channel) {
    const size_t byte = first + (channel & (format.channels - 1)) * format.bits / 8;
    const unsigned top = static_cast<const texel<1> *>(texels)[byte / 4].word[0]
                         << (spare - static_cast<unsigned>(byte) % 4 * 8);
    read.word[channel] = is_signed ? static_cast<int>(top) >> spare : top >> spare;
  }
  if (AsFloat && spare != 0 && format.kind >= encoding::unorm) {
    VKCC_DETAIL_UNROLL
    for (int channel = 0; channel < Count; ++channel)
      read.word[channel] = word_of(
          decode_channel(read.word[channel], format, channel == (format.channels == 2 ? 1 : 3)));
  }
  return read;
}

/// The channels that the format lacks are 0.
template <int Count> texel<Count> complete_texel(texel<Count> read, const texel_format &format) {
  VKCC_DETAIL_UNROLL
  for (unsigned channel = 1; channel < Count; ++channel)
    if (channel >= format.channels)
      read.word[channel] = 0;
  return read;
}

} // namespace vkcc::detail
