// The launches that a file in kernels/ asks for, in comments. docs/testing.md gives their syntax.
#pragma once

#include "../support/problem.hpp"

#include <filesystem>

namespace launches {

struct Launch {
  std::string kernel;
  bench::Problem problem{/*small=*/true};
  /// The type of each buffer, such as "f32".
  std::vector<std::string> types;
  int times = 1;
  double tolerance = 1e-5;
};

std::vector<Launch> read(const std::filesystem::path &source);

/// The elements as text, separated by spaces.
std::string show(const std::string &type, const bench::Bytes &bytes);

} // namespace launches
