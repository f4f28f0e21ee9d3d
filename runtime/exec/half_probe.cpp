#include "exec/half_probe.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <random>

namespace vkcc::rt {
namespace {

constexpr std::size_t words_in_case = 7;

double value_of(std::uint32_t half) {
  const int exponent = static_cast<int>(half >> 10 & 31);
  const std::uint32_t fraction = half & 1023;
  const double size = exponent == 31  ? (fraction != 0 ? NAN : INFINITY)
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(fraction + 1024, exponent - 25);
  return half & 0x8000 ? -size : size;
}

double rounded(double exact) {
  if (!std::isfinite(exact) || exact == 0)
    return exact;
  const double unit = std::ldexp(1, std::max(std::ilogb(exact), -14) - 10);
  const double near = std::copysign(exact - std::remainder(exact, unit), exact);
  return std::fabs(near) > 65504 ? std::copysign(INFINITY, exact) : near;
}

bool same(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

} // namespace

Words half_operands() {
  constexpr std::array<std::uint32_t, 8> edges{0, 0x8000, 1, 0x3ff, 0x3c01, 0x7bff, 0xfc00, 0x7e00};
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): always the same operands.
  Words operands;
  for (std::uint32_t k = 0; k < 1024; ++k) {
    const auto pair = [&](std::uint32_t edge) {
      return static_cast<std::uint32_t>(random() & 0xffff) | edges[edge % 8] << 16;
    };
    const std::uint32_t a = pair(k), b = pair(k / 8), c = pair(k / 64);
    // On and beside the points halfway between halves.
    const auto halfway = static_cast<float>((value_of(a) + value_of(a + 1)) / 2);
    const std::uint32_t single = std::bit_cast<std::uint32_t>(halfway) + k % 3 - 1;
    operands.insert(operands.end(), {a, b, c, single, 0, 0, 0});
  }
  return operands;
}

HalfVerdict judge_halves(const Words &results) {
  const Words operands = half_operands();
  HalfVerdict verdict;
  for (std::size_t at = 0; at < operands.size(); at += words_in_case) {
    const std::uint32_t *in = &operands[at], *out = &results[at];
    for (const int shift : {0, 16}) {
      const double a = value_of(in[0] >> shift), b = value_of(in[1] >> shift);
      verdict.exact &= same(value_of(out[0] >> shift), rounded(a + b)) &&
                       same(value_of(out[1] >> shift), rounded(a * b));
      verdict.fused &= same(value_of(out[2] >> shift), rounded(a * b + value_of(in[2] >> shift)));
    }
    const double narrow = rounded(std::bit_cast<float>(in[3]));
    verdict.exact &= same(value_of(out[3]), narrow) && same(std::bit_cast<float>(out[4]), narrow) &&
                     same(std::bit_cast<float>(out[5]), value_of(in[0])) &&
                     same(std::bit_cast<float>(out[6]), value_of(out[1]));
  }
  return verdict;
}

} // namespace vkcc::rt
