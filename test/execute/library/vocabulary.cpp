// <array>, <span>, <tuple>, <optional>, <variant> and <limits>.
#include "../execute.hpp"

#include <array>
#include <limits>
#include <optional>
#include <span>
#include <tuple>
#include <variant>

LANE_TEST(arrays_and_spans) {
  std::array<std::array<u16, 3>, 2> grid{};
  grid.at(lane[0] % 2).fill(lane.get<u16>(1));
  grid[0].swap(grid[lane[2] % 2]);
  SAME(grid, grid[0] == grid[1]);
  const std::span<const u32> inputs(lane.in + lane.id, 10);
  const auto part = inputs.subspan(lane[3] % 5, 1 + lane[4] % 4);
  SAME(part.size(), part.front(), part.back(), std::as_bytes(part)[3]);
}

LANE_TEST(tuples) {
  const std::tuple a{lane.get<u8>(0) % 2, lane.get<float>(1), lane.get<i64>(2)};
  auto b = std::make_tuple(1, 0.5F, i64(3));
  SAME(a < b, a == b, std::apply([](auto x, auto, auto z) { return z ^ x; }, a));
  std::tie(std::get<0>(b), std::ignore, std::get<i64>(b)) = a;
  const auto [x, y, z, w] = std::tuple_cat(b, std::tuple{'w'});
  SAME(x, y, z, w);
}

LANE_TEST(optionals) {
  const auto half = [](u32 x) { return x % 2 == 0 ? std::optional(x / 2) : std::nullopt; };
  std::optional<u32> a = half(lane[0]), b = half(lane[1]);
  SAME(a.has_value(), a.value_or(7), a < b);
  a.swap(b);
  if (a)
    SAME(a.value());
}

LANE_TEST(variants) {
  struct Point {
    i16 x, y;
  };
  struct Measure {
    i64 operator()(u8 x) const { return x; }
    i64 operator()(double x) const { return i64(x * 1024); }
    i64 operator()(Point p) const { return p.x * p.y; }
  };
  std::variant<u8, double, Point> values[3] = {lane.get<u8>(0), lane.get<double>(1),
                                               Point{lane.get<i16>(2), -3}};
  values[lane[3] % 3] = values[lane[4] % 3];
  for (const auto &value : values) {
    SAME(value.index(), std::visit(Measure{}, value));
    if (std::holds_alternative<Point>(value))
      SAME(std::get<Point>(value).x);
  }
}

LANE_TEST(limits) {
  using std::numeric_limits;
  SAME(numeric_limits<i64>::max() - lane[0], numeric_limits<i8>::min() + lane.get<i8>(0));
  SAME(numeric_limits<float>::max() * lane.get<float>(1),
       numeric_limits<double>::epsilon() * lane.id);
}
