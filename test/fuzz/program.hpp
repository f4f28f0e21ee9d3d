// Random programs. None has undefined behaviour, an endless loop or a race that shows, whatever is pruned.
#pragma once

#include "choices.hpp"

#include <functional>
#include <span>
#include <vector>

namespace fuzz {

/// What a program avoids, or at least does seldom, so that most are not refused.
struct Dialect {
  bool narrow_int64 = false;
  bool narrow_float64 = false;

  bool narrows() const { return narrow_int64 || narrow_float64; }
};

using Words = std::vector<std::uint32_t>;

struct Program {
  unsigned seed = 0;
  std::string text{};
  unsigned parts = 0;
  /// Gives a subgroup program's `out`. Other programs run on the host instead.
  std::function<Words(std::span<const std::uint32_t> in, unsigned subgroup_size)> simulate{};
};

Program scalar_program(unsigned seed, Dialect dialect, const Pruned &pruned);
Program subgroup_program(unsigned seed, const Pruned &pruned);
Program warp_program(unsigned seed, const Pruned &pruned);

} // namespace fuzz
