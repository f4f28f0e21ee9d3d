// Draws vkcc's speed against nvcc's.
#pragma once

#include <string>
#include <vector>

namespace bench {

struct Bars {
  std::string label;
  double exact, fast; ///< 1 is as fast as nvcc
};

/// An SVG picture.
std::string chart(const std::string &title, const std::vector<Bars> &rows);

} // namespace bench
