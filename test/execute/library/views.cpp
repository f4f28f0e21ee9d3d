// Other headers that neither allocate nor throw.
#include "../execute.hpp"

#include <bitset>
#include <charconv>
#include <ranges>
#include <string_view>

LANE_TEST(string_views) {
  constexpr std::string_view text = "the quick brown fox";
  const std::string_view part = text.substr(lane[0] % 12, lane[1] % 8);
  SAME(part.size(), part.find('o'), text.rfind(part), part < "fox", part.starts_with("qu"));
}

LANE_TEST(range_adaptors) {
  const auto is_odd = [](u32 x) { return x % 2 != 0; };
  const auto input = [&](u32 i) { return lane[i]; };
  for (const u32 x : std::views::iota(0U, 12U) | std::views::reverse |
                         std::views::transform(input) | std::views::filter(is_odd) |
                         std::views::take(3))
    SAME(x);
}

LANE_TEST(bit_sets) {
  std::bitset<100> bits(lane.get<u64>(0));
  bits <<= lane[2] % 70;
  bits.flip(lane[3] % 100);
  SAME(bits.count(), bits.test(lane[4] % 100), bits.any());
}

LANE_TEST(integers_as_text) {
  char text[12] = {};
  const char *end = std::to_chars(text, text + sizeof text, lane.get<i32>(0)).ptr;
  i32 back = 0;
  std::from_chars(text, end, back);
  SAME(end - text, text[0], text[3], back);
}
