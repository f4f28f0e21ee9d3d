// How an image is sampled. Part of <vkcc/image.hpp>; CUDA's texture objects hold one too.
#pragma once

namespace vkcc {

/// What lies outside an image. With coordinates in texels, `wrap` and `mirror` mean `clamp`.
enum class address_mode : unsigned { wrap, clamp, mirror, border };

enum class filter_mode : unsigned { nearest, linear };

/// An axis of n texels runs from 0 to n, or if normalized, from 0 to 1.
enum class coordinate_mode : unsigned { texels, normalized };

/// Whether a filter reaches across the edges of a cube's faces.
enum class cube_mode : unsigned { separate, seamless };

struct sampler {
  filter_mode filter = filter_mode::nearest;
  coordinate_mode coordinates = coordinate_mode::texels;
  /// For x, y and z.
  address_mode address[3] = {address_mode::clamp, address_mode::clamp, address_mode::clamp};
  float border[4] = {};
  cube_mode cube = cube_mode::separate;
  /// Between mip levels.
  filter_mode mip_filter = filter_mode::nearest;
  /// A level of detail gets the bias, and is then kept between the other two.
  float lod_bias = 0, min_lod = 0, max_lod = 1000;

  /// The same with one mode for all axes.
  constexpr sampler with(address_mode mode) const {
    sampler changed = *this;
    changed.address[0] = changed.address[1] = changed.address[2] = mode;
    return changed;
  }
};

namespace detail {

/// The only border that the device's samplers have is zero.
constexpr bool suits_device(const sampler &modes) {
  bool has_border = false, has_color = false;
  for (const address_mode mode : modes.address)
    has_border |= mode == address_mode::border;
  for (const float channel : modes.border)
    has_color |= channel != 0;
  return modes.filter == filter_mode::linear && !(has_border && has_color);
}

} // namespace detail
} // namespace vkcc
