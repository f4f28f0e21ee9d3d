// RUN: %{equals-host}
#include "Inputs/cases.hpp"

#include <bit>
#include <optional>
#include <string_view>
#include <tuple>
#include <variant>

CASES {
  SAME(std::bit_ceil(100UL * n), std::bit_floor(100UL * n), std::bit_width(100UL * n));

  const std::string_view text = n > 2 ? "narrowing" : "wide";
  SAME(text.size(), text.find('w'), text.find('z') == text.npos, text.substr(n) < text);

  std::tuple<char, double, long> tuples[2] = {{1, 2.5, -3}, {4, 5.5, -6}};
  std::swap(tuples[n - 3], tuples[n - 2]);
  SAME(std::get<0>(tuples[0]), std::get<1>(tuples[0]), std::get<2>(tuples[1]),
       tuples[0] < tuples[1]);
  std::pair<long, double> pairs[2] = {{1, 2}, {-3, 4}};
  pairs[n - 3] = std::min(pairs[0], pairs[n - 2]);
  SAME(pairs[0].first, pairs[0].second);
  std::optional<double> optionals[2] = {std::nullopt, 2.5};
  SAME(optionals[n - 3].value_or(7), optionals[n - 2].value_or(7));
  std::variant<int, double, long> variants[3] = {1, 2.5, -3L};
  variants[n - 3] = variants[n - 1];
  for (const auto &variant : variants)
    SAME(std::visit([](auto value) { return float(value); }, variant));
}
