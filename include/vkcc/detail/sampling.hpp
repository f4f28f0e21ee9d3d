// Sampling an image, by the rules of CUDA's texture fetches. docs/textures.md has the formulas.
//
// A CUDA kernel learns a texture's format and modes only when it runs, and each fetch is inlined.
// So the code is written to be small: one rolled loop reads all the texels of a filter.
#pragma once

#include "../abi.h"
#include "sampler.hpp"
#include "texels.hpp"

namespace vkcc::detail {

/// All that a fetch reads.
struct sampled_image {
  const void *texels;
  const image_layout &layout;
  const texel_format &format;
  const sampler &modes;
  bool may_use_slot;
};

/// A place in an image. A cube's `at` is a direction, and its `layer` counts whole cubes.
template <int Axes, bool Cube = false> struct image_point {
  static constexpr int axes = Cube ? 2 : Axes;
  float at[Axes];
  int layer;
};

/// A filter's weights have 8 fractional bits.
constexpr int weight_steps = 256;

/// The lower bound wins, also over a NaN.
template <class T> T limited(T x, T low, T high) {
  x = x > high ? high : x;
  return x > low ? x : low;
}

// Cubes

/// A direction in the terms of one face: along its rows, down its columns, and out through it.
struct face_vector {
  float s, t, out;
};

/// In the order +x, -x, +y, -y, +z, -z. Of equally long axes the last counts.
inline unsigned face_of(const float (&d)[3]) {
  const float x = __builtin_fabsf(d[0]), y = __builtin_fabsf(d[1]), z = __builtin_fabsf(d[2]);
  return z >= x && z >= y ? 4 + (d[2] < 0) : y >= x ? 2 + (d[1] < 0) : 0 + (d[0] < 0);
}

inline face_vector on_face(unsigned face, const float (&d)[3]) {
  const float sign = face % 2 != 0 ? -1 : 1;
  return face < 2   ? face_vector{-sign * d[2], -d[1], sign * d[0]}
         : face < 4 ? face_vector{d[0], sign * d[2], sign * d[1]}
                    : face_vector{sign * d[0], -d[1], sign * d[2]};
}

/// Moves a texel that lies one step past an edge of `face` to the face beyond that edge.
inline void cross_edge(int &x, int &y, unsigned &face, int size) {
  // In half texels from the cube's centre, all coordinates are small whole numbers.
  const float s = 2 * x + 1 - size, t = 2 * y + 1 - size, out = size, sign = face % 2 != 0 ? -1 : 1;
  const float d[3] = {face < 2   ? sign * out
                      : face < 4 ? s
                                 : sign * s,
                      face / 2 == 1 ? sign * out : -t,
                      face < 2   ? -sign * s
                      : face < 4 ? sign * t
                                 : sign * out};
  face = face_of(d);
  const face_vector there = on_face(face, d);
  x = limited((static_cast<int>(there.s) + size) >> 1, 0, size - 1);
  y = limited((static_cast<int>(there.t) + size) >> 1, 0, size - 1);
}

// The texels that a fetch reads

/// Two neighbours on one axis. Without a filter, only the first counts.
struct axis_taps {
  int first, second; ///< outside 0 to size - 1 for the border, and past a seamless edge
  int weight;        ///< of the second, in `weight_steps`
  // The same for the device's samplers: the place, from the first texel's centre, and a VKCC_EDGE_.
  int steps;
  unsigned edge;
};

inline axis_taps taps_on_axis(float x, int size, address_mode mode, bool normalized, bool linear) {
  const bool wraps = normalized && mode == address_mode::wrap;
  if (normalized) {
    // A mirror is symmetric, and repeats after two images.
    const float distance = __builtin_fabsf(x),
                phase = distance - 2 * __builtin_floorf(distance / 2);
    x = wraps                          ? x - __builtin_floorf(x)
        : mode != address_mode::mirror ? x
        : phase > 1                    ? 2 - phase
                                       : phase;
    x *= static_cast<float>(size);
  }
  x = limited<float>(__builtin_isnan(x) ? 0 : x, -1, size + 1);
  // x - 0.5, rounded to the nearest step, with no rounding in between.
  const int scaled = static_cast<int>(__builtin_floorf(linear ? x * (2 * weight_steps) : x));
  const int steps = (scaled + 1 - weight_steps) >> 1;
  const int first = linear ? steps >> 8 : scaled, weight = steps & (weight_steps - 1);
  if (mode == address_mode::border)
    return {first, first + 1, weight, steps, VKCC_EDGE_ZERO};
  return {wraps && linear && first < 0 ? size - 1 : limited(first, 0, size - 1),
          wraps && first + 1 >= size ? 0 : limited(first + 1, 0, size - 1), weight, steps,
          unsigned(wraps ? VKCC_EDGE_WRAP : VKCC_EDGE_CLAMP)};
}

/// The corners of a line, a square or a box of texels in one level.
template <int Axes, bool Cube> struct footprint {
  image_level level;
  unsigned start, layer, face;
  bool is_seamless;
  axis_taps taps[Axes];

  /// Bit n of `corner` chooses the second tap on axis n.
  int coordinate(unsigned corner, int axis) const {
    return axis >= Axes ? 0 : (corner >> axis & 1) != 0 ? taps[axis].second : taps[axis].first;
  }
  bool is_outside(unsigned corner, int axis) const {
    return axis < Axes &&
           static_cast<unsigned>(coordinate(corner, axis)) >= (axis == 0   ? level.width
                                                               : axis == 1 ? level.height
                                                                           : level.slices);
  }
  bool is_border(unsigned corner) const {
    return !is_seamless &&
           (is_outside(corner, 0) || is_outside(corner, 1) || is_outside(corner, 2));
  }

  /// Of a corner that is not the border.
  unsigned index(unsigned corner) const {
    int x = coordinate(corner, 0), y = coordinate(corner, 1);
    unsigned side = face;
    if (is_seamless && (is_outside(corner, 0) || is_outside(corner, 1)))
      cross_edge(x, y, side, level.width);
    return start + texel_index(level, x, y, Axes == 3 ? coordinate(corner, 2) : layer + side);
  }

  float plain_weight(unsigned corner) const {
    int product = 1;
    VKCC_DETAIL_UNROLL
    for (int axis = 0; axis < Axes; ++axis)
      product *= (corner >> axis & 1) != 0 ? taps[axis].weight : weight_steps - taps[axis].weight;
    return static_cast<float>(product) * (1.0F / (1 << 8 * Axes));
  }
  /// Only three texels meet at a cube's vertex. They share the weight of the fourth.
  float weight(unsigned corner) const {
    const unsigned absent = is_outside(3, 0) + 2 * is_outside(3, 1);
    if (!is_seamless || !is_outside(absent, 0) || !is_outside(absent, 1))
      return plain_weight(corner);
    return corner == absent ? 0 : plain_weight(corner) + plain_weight(absent) * (1.0F / 3);
  }
};

template <int Axes>
footprint<Axes, false> footprint_of(const sampled_image &image, const image_point<Axes> &point,
                                    unsigned number, bool linear) {
  const image_level level = image.layout.level[number];
  const unsigned sizes[] = {level.width, level.height, level.slices};
  footprint<Axes, false> made{level,
                              number == 0 ? 0 : image.layout.start[number],
                              limited<unsigned>(point.layer, 0, level.slices - 1),
                              0,
                              false,
                              {}};
  const bool normalized = image.modes.coordinates == coordinate_mode::normalized;
  // Inside the image all address modes agree, which saves most fetches most of the work.
  bool is_simple = !linear;
  VKCC_DETAIL_UNROLL
  for (int axis = 0; axis < Axes; ++axis) {
    const float size = sizes[axis], x = point.at[axis] * (normalized ? size : 1);
    const bool is_inside = x >= 0 && x < size;
    is_simple &= is_inside;
    made.taps[axis].first = static_cast<int>(is_inside ? x : 0);
  }
  if (is_simple)
    return made;
  VKCC_DETAIL_UNROLL
  for (int axis = 0; axis < Axes; ++axis)
    made.taps[axis] =
        taps_on_axis(point.at[axis], sizes[axis], image.modes.address[axis], normalized, linear);
  return made;
}

inline footprint<2, true> footprint_of(const sampled_image &image,
                                       const image_point<3, true> &point, unsigned number,
                                       bool linear) {
  const image_level level = image.layout.level[number];
  const unsigned face = face_of(point.at);
  const face_vector v = on_face(face, point.at);
  const bool seamless = image.modes.cube == cube_mode::seamless;
  const auto taps = [&](float along, int axis) {
    const address_mode mode = !seamless ? image.modes.address[axis]
                              : linear  ? address_mode::border
                                        : address_mode::clamp;
    return taps_on_axis((along / v.out + 1) / 2, level.width, mode, true, linear);
  };
  return {level,
          number == 0 ? 0 : image.layout.start[number],
          6U * limited<unsigned>(point.layer, 0, level.slices / 6 - 1),
          face,
          seamless && linear,
          {taps(v.s, 0), taps(v.t, 1)}};
}

// Fetches. Only floats are filtered.

template <int Count, bool AsFloat, class Footprint>
texel<Count> read_corner(const sampled_image &image, const Footprint &where, unsigned corner) {
  if (!where.is_border(corner))
    return read_texel<Count, AsFloat>(image.texels, where.index(corner), image.format);
  texel<Count> border;
  VKCC_DETAIL_UNROLL
  for (int channel = 0; channel < Count; ++channel)
    border.word[channel] = word_of(image.modes.border[channel]);
  return border;
}

#ifdef VKCC_DETAIL_DEVICE
/// The sampler gets a place that is already folded and rounded, so it has no choices to make.
template <int Count, int Axes, bool Cube>
texel<Count> filter_on_device(unsigned slot, const footprint<Axes, Cube> &where, unsigned number) {
  const unsigned sizes[] = {where.level.width, where.level.height, where.level.slices};
  float at[3] = {0, 0, static_cast<float>(where.layer + where.face)};
  unsigned edges = 0;
  VKCC_DETAIL_UNROLL
  for (int axis = Axes - 1; axis >= 0; --axis) {
    at[axis] = __vkcc_native_divide<float>(where.taps[axis].steps + weight_steps / 2,
                                           sizes[axis] * weight_steps);
    edges = 3 * edges + where.taps[axis].edge;
  }
  const auto channel = [&](unsigned which) {
    return word_of(__vkcc_sample(Axes == 3 ? VKCC_BINDING_VOLUMES : VKCC_BINDING_LAYERS, slot,
                                 edges, at[0], at[1], at[2], number, which));
  };
  if constexpr (Count == 1)
    return {{channel(0)}};
  else if constexpr (Count == 2)
    return {{channel(0), channel(1)}};
  else
    return {{channel(0), channel(1), channel(2), channel(3)}};
}
#endif

/// Adds up weighted texels. One that has all the weight keeps its bits, whatever they are.
template <int Count> struct weighted_sum {
  texel<Count> sum{};

  void add(const texel<Count> &term, float weight) {
    VKCC_DETAIL_UNROLL
    for (int channel = 0; channel < Count; ++channel)
      sum.word[channel] =
          weight == 1
              ? term.word[channel]
              : word_of(float_of(sum.word[channel]) + weight * float_of(term.word[channel]));
  }
};

template <int Count, bool AsFloat, class Point>
texel<Count> sample_level(const sampled_image &image, const Point &point, unsigned number) {
  const bool linear = AsFloat && image.modes.filter == filter_mode::linear;
  const auto where = footprint_of(image, point, number, linear);
  if (!AsFloat)
    return read_corner<Count, false>(image, where, 0);
  if (!linear && is_plain<Count>(image.format) && !where.is_border(0))
    return static_cast<const texel<Count> *>(image.texels)[where.index(0)];
#ifdef VKCC_DETAIL_DEVICE
  if (linear && image.may_use_slot && !where.is_seamless && __vkcc_has_samplers())
    if (const unsigned slot = image.layout.slot[Point::axes == 3]; slot != 0)
      return filter_on_device<Count>(slot, where, number);
#endif
  weighted_sum<Count> all;
  VKCC_DETAIL_NO_UNROLL
  for (unsigned corner = 0; corner < (linear ? 1U << Point::axes : 1U); ++corner)
    if (const float weight = linear ? where.weight(corner) : 1; weight != 0)
      all.add(read_corner<Count, true>(image, where, corner), weight);
  return all.sum;
}

/// Samples the first level.
template <int Count, bool AsFloat, class Point>
texel<Count> sample(const sampled_image &image, const Point &point) {
  return complete_texel<Count>(sample_level<Count, AsFloat>(image, point, 0), image.format);
}

template <int Count, bool AsFloat, class Point>
texel<Count> sample_lod(const sampled_image &image, const Point &point, float lod) {
  const sampler &modes = image.modes;
  lod = limited<float>(limited(lod + modes.lod_bias, modes.min_lod, modes.max_lod), 0,
                       image.layout.levels - 1);
  const bool blends = AsFloat && modes.mip_filter == filter_mode::linear;
  const unsigned steps = (static_cast<int>(lod * (blends ? 2 * weight_steps : 2)) + 1) / 2;
  // A NaN, which fast math may let through, must not lead outside the table of levels.
  const unsigned last = image.layout.levels - 1,
                 first = limited(blends ? steps / weight_steps : steps, 0U, last);
  const float upper =
      blends && first != last ? static_cast<float>(steps % weight_steps) / weight_steps : 0;
  weighted_sum<Count> all;
  VKCC_DETAIL_NO_UNROLL
  for (unsigned next = 0; next < (upper != 0 ? 2U : 1U); ++next)
    all.add(sample_level<Count, AsFloat>(image, point, first + next),
            next != 0 ? upper : 1 - upper);
  return complete_texel<Count>(all.sum, image.format);
}

/// The square of the length, in texels of the first level, of a step from `point`.
template <int Axes>
float squared_step(const sampled_image &image, const image_point<Axes> &,
                   const float (&step)[Axes]) {
  const image_level &level = image.layout.level[0];
  const unsigned sizes[] = {level.width, level.height, level.slices};
  float sum = 0;
  VKCC_DETAIL_UNROLL
  for (int axis = 0; axis < Axes; ++axis) {
    const float length =
        step[axis] * (image.modes.coordinates == coordinate_mode::normalized ? sizes[axis] : 1);
    sum += length * length;
  }
  return sum;
}

inline float squared_step(const sampled_image &image, const image_point<3, true> &point,
                          const float (&step)[3]) {
  const unsigned face = face_of(point.at);
  const face_vector v = on_face(face, point.at), d = on_face(face, step);
  const float scale = image.layout.level[0].width / (2 * v.out * v.out);
  const float s = (d.s * v.out - v.s * d.out) * scale, t = (d.t * v.out - v.t * d.out) * scale;
  return s * s + t * t;
}

/// The level of detail at which the longer of two steps is one texel.
template <int Axes, bool Cube>
float lod_of(const sampled_image &image, const image_point<Axes, Cube> &point,
             const float (&step_x)[Axes], const float (&step_y)[Axes]) {
  const float x = squared_step(image, point, step_x), y = squared_step(image, point, step_y);
  return rough_log2(limited(x > y ? x : y, 1e-37F, 1e37F)) / 2;
}

/// One channel of the four texels that a filter would read, in the order of CUDA and Vulkan.
template <bool AsFloat>
texel<4> gather(const sampled_image &image, const image_point<2> &point, unsigned channel) {
  const auto where = footprint_of(image, point, 0, true);
  texel<4> all{};
  VKCC_DETAIL_NO_UNROLL
  for (unsigned corner = 0; corner < 4; ++corner) {
    const texel<4> read =
        complete_texel<4>(read_corner<4, AsFloat>(image, where, corner), image.format);
    const unsigned low = (channel & 1) != 0 ? read.word[1] : read.word[0],
                   high = (channel & 1) != 0 ? read.word[3] : read.word[2];
    all = {{all.word[1], all.word[2], all.word[3], (channel & 2) != 0 ? high : low}};
  }
  return {{all.word[2], all.word[3], all.word[1], all.word[0]}};
}

} // namespace vkcc::detail
