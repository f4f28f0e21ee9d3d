// How one number of each narrowed kind is stored.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits>

namespace vkcc::rt {

struct NarrowDouble {
  using Wide = double;
  using Small = float;

  /// Kernels take `FLT_MAX` for `DBL_MAX`.
  static float narrow(double value) {
    return static_cast<float>(std::fabs(value) == DBL_MAX ? std::copysign(FLT_MAX, value) : value);
  }
  static double widen(float stored) { return stored; }
  static bool fits(double) { return true; }
};

/// `Codes` values at each end of the 32-bit range stand for those at the ends of the 64-bit one.
template <class WideType, class SmallType, int Codes> struct NarrowInteger {
  using Wide = WideType;
  using Small = SmallType;

  static Small narrow(Wide value) { return rescale<Small>(value); }
  static Wide widen(Small stored) { return rescale<Wide>(stored); }
  static bool fits(Wide value) { return widen(narrow(value)) == value; }

private:
  template <class To, class From> static To rescale(From value) {
    using from = std::numeric_limits<From>;
    using to = std::numeric_limits<To>;
    if (value > from::max() - Codes)
      return to::max() - static_cast<To>(from::max() - value);
    if constexpr (from::is_signed)
      if (value < from::min() + Codes)
        return to::min() + static_cast<To>(value - from::min());
    return static_cast<To>(value);
  }
};

} // namespace vkcc::rt
