#include "exec/division_probe.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

namespace vkcc::rt {
namespace {

bool same_double(double a, double b) {
  return std::isnan(a) ? std::isnan(b)
                       : std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

} // namespace

std::vector<double> division_operands() {
  using Limits = std::numeric_limits<double>;
  constexpr std::array edges{
      0.0,           -1.0,          Limits::denorm_min(), 0x1.8p-1050,
      Limits::min(), Limits::max(), Limits::infinity(),   Limits::quiet_NaN()};
  std::vector<double> operands;
  for (const double a : edges)
    for (const double b : edges)
      operands.insert(operands.end(), {a, -a, b});
  std::mt19937_64 random; // NOLINT(bugprone-random-generator-seed): always the same operands.
  for (int k = 1; k <= 512; ++k) {
    operands.insert(operands.end(),
                    {std::bit_cast<double>(random()), std::bit_cast<double>(random()),
                     std::bit_cast<double>(random())});
    // Quotients that are very near the points halfway between doubles.
    operands.insert(operands.end(), {1, 1 + k * 0x1p-52, 2 - k * 0x1p-52});
  }
  return operands;
}

bool divides_exactly(const std::vector<double> &results) {
  const std::vector<double> in = division_operands();
  for (std::size_t at = 0; at < in.size(); at += 3)
    if (!same_double(results[at], in[at] / in[at + 2]) ||
        !same_double(results[at + 1], in[at + 1] / in[at + 2]) ||
        !same_double(results[at + 2], in[at] / 7))
      return false;
  return true;
}

} // namespace vkcc::rt
