// half and bfloat16, which C++20 lacks.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace vkcc::rt {

struct SmallFloat {
  int fraction_bits;

  int bias() const { return (1 << (14 - fraction_bits)) - 1; }
  int infinity() const { return 0x7fff >> fraction_bits << fraction_bits; }

  /// Rounds to nearest, ties to even.
  std::uint16_t encode(double value) const {
    const int sign = std::signbit(value) ? 0x8000 : 0;
    if (!std::isfinite(value))
      return sign | infinity() | (std::isnan(value) ? 1 << (fraction_bits - 1) : 0);
    const int exponent = std::max(std::ilogb(value), 1 - bias());
    // With the leading one, which carries into the exponent's field.
    const auto digits =
        static_cast<int>(std::nearbyint(std::ldexp(std::fabs(value), fraction_bits - exponent)));
    return sign | std::min(((exponent + bias() - 1) << fraction_bits) + digits, infinity());
  }

  double decode(std::uint16_t bits) const {
    const int magnitude = bits & 0x7fff;
    const int exponent = std::max(magnitude >> fraction_bits, 1);
    double value = std::ldexp(magnitude - ((exponent - 1) << fraction_bits),
                              exponent - bias() - fraction_bits);
    if (magnitude >= infinity())
      value = magnitude == infinity() ? HUGE_VAL : std::nan("");
    return bits & 0x8000 ? -value : value;
  }
};

constexpr SmallFloat half_format{10};
constexpr SmallFloat bfloat_format{7};

} // namespace vkcc::rt
