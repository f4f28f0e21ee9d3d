// What the kernels here and their tests share.
#pragma once

#include <vkcc/context.hpp>

/// `x ↦ scale · x + offset`. Composing these is associative, and depends on the order.
struct Affine {
  unsigned scale, offset;
  bool operator==(const Affine &) const = default;
};
struct Compose {
  Affine operator()(Affine first, Affine then) const {
    return {first.scale * then.scale, first.offset * then.scale + then.offset};
  }
};

struct SquaredDistance {
  int centre;
  int operator()(short x) const { return (x - centre) * (x - centre); }
};

struct Interval {
  int low, high, count;
  bool operator==(const Interval &) const = default;
};
struct Hull {
  Interval operator()(Interval a, Interval b) const {
    return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high, a.count + b.count};
  }
};

struct Calibration {
  const float *table;
  float gain;
};
namespace tags {
struct Gains : vkcc::constant<Calibration> {};
struct Offsets : vkcc::constant<Interval[3]> {};
struct Unread : vkcc::constant<int> {};
} // namespace tags
