// The formulas of CUDA's programming guide for texture fetches, on the host and in double. Nothing
// here comes from vkcc's headers, nor from a recording of real CUDA.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace model {

using Color = std::array<double, 4>;
using Vector = std::array<double, 3>;

enum Address { wrap, clamp, mirror, border };

struct Level {
  int width, height, slices;
  std::vector<Color> texels;

  Color at(int x, int y, int slice) const { return texels.at((slice * height + y) * width + x); }
};

inline Color mix(const Color &a, const Color &b, double weight) {
  Color sum;
  for (int i = 0; i < 4; ++i)
    sum[i] = weight == 0 ? a[i] : (1 - weight) * a[i] + weight * b[i];
  return sum;
}

/// The guide's table of faces.
struct OnFace {
  int face;
  double s, t;
};
inline OnFace project(const Vector &d) {
  const double x = d[0], y = d[1], z = d[2];
  const auto on = [](int face, double m, double s, double t) {
    return OnFace{face, (s / m + 1) / 2, (t / m + 1) / 2};
  };
  if (std::abs(x) > std::abs(y) && std::abs(x) > std::abs(z))
    return x >= 0 ? on(0, x, -z, -y) : on(1, -x, z, -y);
  if (std::abs(y) > std::abs(z))
    return y >= 0 ? on(2, y, x, z) : on(3, -y, x, -z);
  return z >= 0 ? on(4, z, x, -y) : on(5, -z, -x, -y);
}

/// The centre of a texel, on a cube from -1 to 1.
inline Vector centre_on_cube(int face, int x, int y, int size) {
  const double s = (2.0 * x + 1) / size - 1, t = (2.0 * y + 1) / size - 1;
  const Vector all[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
  return all[face];
}

struct Texture {
  std::vector<Level> levels;
  int axes = 2;
  bool is_cube = false, seamless = false, normalized = false, linear = false, mip_linear = false;
  std::array<Address, 3> address{clamp, clamp, clamp};
  Color border_color{};
  double bias = 0, min_lod = 0, max_lod = 1000;
  /// Set by a fetch so near to a step that a float's rounding may decide it.
  mutable bool is_doubtful = false;

  Color fetch(const Vector &at, int layer, int level = 0) const {
    const Level &in = levels.at(level);
    if (is_cube) {
      const OnFace on = project(at);
      return filter(in, {on.s, on.t}, 6 * std::min<unsigned>(layer, in.slices / 6 - 1) + on.face);
    }
    return filter(in, at, std::min<unsigned>(layer, in.slices - 1));
  }

  Color fetch_lod(const Vector &at, int layer, double lod) const {
    lod = std::clamp(std::clamp(lod + bias, min_lod, max_lod), 0.0, levels.size() - 1.0);
    if (!mip_linear)
      return fetch(at, layer, whole(lod + 0.5));
    const int steps = whole(lod * 256 + 0.5);
    const Color lower = fetch(at, layer, steps / 256);
    return steps % 256 == 0 ? lower
                            : mix(lower, fetch(at, layer, steps / 256 + 1), steps % 256 / 256.0);
  }

  Color fetch_grad(const Vector &at, int layer, const Vector &step_x, const Vector &step_y) const {
    return fetch_lod(at, layer, std::log2(std::max(length(at, step_x), length(at, step_y))));
  }

  Color gather(const Vector &at, int channel, int layer = 0) const {
    const Level &in = levels[0];
    const int i = steps_of(at[0], in.width, 0) >> 8, j = steps_of(at[1], in.height, 1) >> 8;
    const auto one = [&](int x, int y) { return texel(in, {x, y, 0}, layer)[channel]; };
    return {one(i, j + 1), one(i + 1, j + 1), one(i + 1, j), one(i, j)};
  }

private:
  int whole(double x) const {
    const double distance = std::abs(x - std::round(x));
    is_doubtful |= distance != 0 && distance < 0.01;
    return static_cast<int>(std::floor(x));
  }

  Address mode(int axis) const {
    if (is_cube && seamless)
      return clamp;
    return address[axis] == border || normalized || is_cube ? address[axis] : clamp;
  }

  double in_texels(double x, int size, int axis) const {
    const double fraction = x - std::floor(x);
    if (mode(axis) == wrap)
      x = fraction;
    if (mode(axis) == mirror)
      x = std::fmod(std::floor(x), 2) == 0 ? fraction : 1 - fraction;
    return std::clamp(normalized || is_cube ? x * size : x, -5.0, size + 5.0);
  }

  int steps_of(double x, int size, int axis) const {
    return whole((in_texels(x, size, axis) - 0.5) * 256 + 0.5);
  }

  /// The texel of another face that is nearest to where this one would be.
  static Color across_edge(const Level &in, int x, int y, int slice) {
    const Vector wanted = centre_on_cube(slice % 6, x, y, in.width);
    double least = 100;
    Color found{};
    for (int face = 0; face < 6; ++face)
      for (int i = 0; face != slice % 6 && i < in.width * in.width; ++i) {
        const Vector at = centre_on_cube(face, i % in.width, i / in.width, in.width);
        const double distance = std::hypot(at[0] - wanted[0], at[1] - wanted[1], at[2] - wanted[2]);
        if (distance < least) {
          least = distance;
          found = in.at(i % in.width, i / in.width, slice / 6 * 6 + face);
        }
      }
    return found;
  }

  Color texel(const Level &in, std::array<int, 3> at, int slice) const {
    const int sizes[] = {in.width, in.height, in.slices};
    const int x = std::clamp(at[0], 0, in.width - 1), y = std::clamp(at[1], 0, in.height - 1);
    if (is_cube && seamless && linear && x != at[0] && y != at[1])
      return mix(mix(across_edge(in, at[0], y, slice), across_edge(in, x, at[1], slice), 0.5),
                 in.at(x, y, slice), 1.0 / 3);
    if (is_cube && seamless && linear && (x != at[0] || y != at[1]))
      return across_edge(in, at[0], at[1], slice);
    for (int axis = 0; axis < axes; ++axis) {
      const int size = sizes[axis];
      if (mode(axis) == border && (at[axis] < 0 || at[axis] >= size))
        return border_color;
      at[axis] = mode(axis) == wrap ? (at[axis] + size) % size : std::clamp(at[axis], 0, size - 1);
    }
    return in.at(at[0], at[1], axes == 3 ? at[2] : slice);
  }

  Color filter(const Level &in, const Vector &at, int slice) const {
    const int sizes[] = {in.width, in.height, in.slices};
    std::array<int, 3> first{};
    Vector weight{};
    for (int axis = 0; axis < axes; ++axis) {
      const int steps = linear ? steps_of(at[axis], sizes[axis], axis)
                               : 256 * whole(in_texels(at[axis], sizes[axis], axis));
      first[axis] = steps >> 8;
      weight[axis] = (steps & 255) / 256.0;
    }
    const auto row = [&](int y, int z) {
      const auto one = [&](int x) {
        return texel(in, {first[0] + x, first[1] + y, first[2] + z}, slice);
      };
      return mix(one(0), one(1), weight[0]);
    };
    const auto plane = [&](int z) {
      return axes < 2 ? row(0, z) : mix(row(0, z), row(1, z), weight[1]);
    };
    return axes < 3 ? plane(0) : mix(plane(0), plane(1), weight[2]);
  }

  double length(const Vector &at, const Vector &step) const {
    const Level &in = levels[0];
    if (is_cube) {
      constexpr double small = 1e-7;
      const OnFace from = project(at),
                   to = project(
                       {at[0] + small * step[0], at[1] + small * step[1], at[2] + small * step[2]});
      return std::hypot(to.s - from.s, to.t - from.t) / small * in.width;
    }
    const auto along = [&](int axis, int size) {
      return axis < axes ? step[axis] * (normalized ? size : 1) : 0;
    };
    return std::hypot(along(0, in.width), along(1, in.height), along(2, in.slices));
  }
};

inline double from_half(unsigned bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const double magnitude = exponent == 31  ? (fraction != 0 ? NAN : INFINITY)
                           : exponent == 0 ? std::ldexp(fraction, -24)
                                           : std::ldexp(1024 + fraction, exponent - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

inline double from_srgb(double x) {
  return x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4);
}

} // namespace model
