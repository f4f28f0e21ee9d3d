// Images, as kernels see them. <vkcc/host_image.hpp> makes them, and docs/textures.md is the
// manual.
#pragma once

#include "detail/half.hpp"
#include "detail/sampling.hpp"
#include "detail/vectors.hpp"

#include <assert.h> // NOLINT(modernize-deprecated-headers): <cassert> costs more to parse.
#include <type_traits>

namespace vkcc {

/// All but a volume may have layers.
enum class image_shape : unsigned { line, plane, volume, cube };

/// What a read makes of integer channels.
enum class read_mode : unsigned {
  element,    ///< integers of 32 bits
  normalized, ///< floats from 0 to 1, or from -1 if they are signed
  srgb        ///< the same, taken from sRGB to linear light; the last of 2 or 4 channels is not
};

/// Texels of 2 and 4 halves.
struct alignas(4) half2 {
  half x, y;
};
struct alignas(8) half4 {
  half x, y, z, w;
};

namespace detail {

template <class T, class One, class Two, class Four>
using by_channels = std::conditional_t<channel_count<T> == 1, One,
                                       std::conditional_t<channel_count<T> == 2, Two, Four>>;

template <class T, read_mode Mode> constexpr texel_format format_of() {
  using channel = channel_of<T>;
  constexpr bool is_float = one_of<channel, float, half>;
  static_assert((is_float || (std::is_integral_v<channel> && sizeof(channel) <= 4)) &&
                    (channel_count<T> == 1 || channel_count<T> == 2 || channel_count<T> == 4),
                "a texel is 1, 2 or 4 floats, halves, or integers of up to 32 bits");
  static_assert(Mode == read_mode::element || (!is_float && sizeof(channel) <= 2),
                "only integers of 8 and 16 bits can be normalized");
  static_assert(Mode != read_mode::srgb || same<channel, unsigned char>,
                "sRGB needs channels of unsigned char");
  constexpr bool is_signed = std::is_signed_v<channel>;
  return {channel_count<T>, 8 * sizeof(channel),
          is_float                        ? encoding::floating
          : Mode == read_mode::srgb       ? encoding::srgb
          : Mode == read_mode::normalized ? (is_signed ? encoding::snorm : encoding::unorm)
          : is_signed                     ? encoding::signed_integer
                                          : encoding::unsigned_integer};
}

/// An image's buffer. The length of `texels` means nothing, but differs for each kind of image, so
/// that a launcher refuses the wrong kind as it does any struct with another layout.
template <class T, unsigned Kind> struct image_memory {
  image_layout layout;
  T texels[Kind + 1];
};

} // namespace detail

/// A handle to an image with texels of type T, which is const unless kernels write them.
template <class T, image_shape Shape = image_shape::plane, read_mode Mode = read_mode::element>
struct image {
  using texel_type = std::remove_const_t<T>;
  static constexpr detail::texel_format format = detail::format_of<texel_type, Mode>();
  static constexpr bool reads_floats = format.kind >= detail::encoding::unorm;

  /// Four, two or one of the numbers that reads give.
  template <class Like>
  using numbers =
      std::conditional_t<reads_floats, detail::by_channels<Like, float, float2, float4>,
                         std::conditional_t<format.kind == detail::encoding::signed_integer,
                                            detail::by_channels<Like, int, int2, int4>,
                                            detail::by_channels<Like, unsigned, uint2, uint4>>>;
  using value_type = numbers<texel_type>;
  /// A place, or for a cube a direction.
  using point_type =
      std::conditional_t<Shape == image_shape::line, float,
                         std::conditional_t<Shape == image_shape::plane, float2, float3>>;

  unsigned levels() const { return memory->layout.levels; }
  unsigned width(unsigned level = 0) const { return size(level).width; }
  unsigned height(unsigned level = 0) const { return size(level).height; }
  /// A volume's depth, or else the layers, with six for each cube.
  unsigned slices(unsigned level = 0) const { return size(level).slices; }

  /// A texel as it is stored. It must exist.
  T &at(unsigned x, unsigned y = 0, unsigned slice = 0, unsigned level = 0) const {
    return texels()[index(x, y, slice, level)];
  }
  /// The same, converted.
  value_type load(unsigned x, unsigned y = 0, unsigned slice = 0, unsigned level = 0) const {
    return __builtin_bit_cast(value_type, (detail::read_texel<format.channels, reads_floats>(
                                              texels(), index(x, y, slice, level), format)));
  }

  /// From the first level.
  value_type sample(const sampler &modes, point_type point, int layer = 0) const {
    return __builtin_bit_cast(value_type, (detail::sample<format.channels, reads_floats>(
                                              view(checked(modes)), place(point, layer))));
  }
  value_type sample_lod(const sampler &modes, point_type point, float lod, int layer = 0) const {
    return __builtin_bit_cast(value_type, (detail::sample_lod<format.channels, reads_floats>(
                                              view(checked(modes)), place(point, layer), lod)));
  }
  /// At the level of detail where the longer of two steps is one texel.
  value_type sample_grad(const sampler &modes, point_type point, point_type step_x,
                         point_type step_y, int layer = 0) const {
    const float lod =
        detail::lod_of(view(modes), place(point, 0), place(step_x, 0).at, place(step_y, 0).at);
    return sample_lod(modes, point, lod, layer);
  }
  /// One channel of the texels (i, j + 1), (i + 1, j + 1), (i + 1, j) and (i, j) around a point.
  numbers<float4> gather(const sampler &modes, point_type point, unsigned channel = 0,
                         int layer = 0) const
    requires(Shape == image_shape::plane)
  {
    return __builtin_bit_cast(
        numbers<float4>,
        detail::gather<reads_floats>(view(checked(modes)), place(point, layer), channel));
  }

  /// Public only so that launchers can check its type.
  detail::image_memory<texel_type, unsigned(Shape) + 4 * unsigned(Mode) + 12 * std::is_const_v<T>>
      *memory;

private:
  static constexpr int axes = Shape == image_shape::cube ? 3 : int(Shape) + 1;

  T *texels() const { return reinterpret_cast<T *>(&memory->layout + 1); }
  const detail::image_level &size(unsigned level) const {
    assert(level < levels());
    return memory->layout.level[level];
  }
  unsigned index(unsigned x, unsigned y, unsigned slice, unsigned level) const {
    assert(x < width(level) && y < height(level) && slice < slices(level));
    return (level == 0 ? 0 : memory->layout.start[level]) +
           detail::texel_index(size(level), x, y, slice);
  }

  /// The sampling code takes the border's bits as they are.
  static sampler checked(sampler modes) {
    if constexpr (!reads_floats) {
      VKCC_DETAIL_REQUIRE(modes.filter == filter_mode::nearest &&
                              modes.mip_filter == filter_mode::nearest,
                          "integers cannot be filtered; use read_mode::normalized");
      for (float &channel : modes.border)
        channel = detail::float_of(static_cast<numbers<float>>(channel));
    }
    return modes;
  }
  detail::sampled_image view(const sampler &modes) const {
    return {texels(), memory->layout, format, modes,
            std::is_const_v<T> && detail::suits_device(modes)};
  }
  static auto place(point_type point, int layer) {
    using made = detail::image_point<axes, Shape == image_shape::cube>;
    if constexpr (axes == 1)
      return made{{point}, layer};
    else if constexpr (axes == 2)
      return made{{point.x, point.y}, layer};
    else
      return made{{point.x, point.y, point.z}, layer};
  }
};

} // namespace vkcc
