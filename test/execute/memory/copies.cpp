// memcpy, memmove and memset, of run-time length and at any alignment.
#include "../execute.hpp"

#include <cstring>

namespace {
constexpr u32 area = 45;

void edit(Lane &lane, u8 *bytes) {
  std::memcpy(bytes, lane.in + lane.id, area);
  std::memset(bytes + lane[0] % 20, lane.get<i32>(1), lane[2] % 25);
  std::memmove(bytes + lane[3] % 10, bytes + lane[4] % 10, lane[5] % 36);
  std::memcpy(bytes + lane[6] % 8, bytes + 24 + lane[7] % 5, lane[8] % 17);
  std::memmove(bytes + lane[9] % 4, bytes + 2, 19);
  u32 words[12] = {};
  std::memcpy(words, bytes, area - lane[10] % 3);
  for (const u32 word : words)
    SAME(word);
}
} // namespace

LANE_TEST(copies_in_private) {
  u8 bytes[area];
  edit(lane, bytes);
}

LANE_TEST(copies_in_shared) {
  VKCC_SHARED u8 bytes[64][area];
  edit(lane, bytes[vkcc::local_id(0)]);
}

VKCC_KERNEL void copies_in_global(const u32 *in, u32 *out, u8 *bytes) {
  Lane lane{in, out};
  edit(lane, bytes + area * lane.id);
}
TEST(copies_in_global) {
  const u32 *in = noise<u32>(64 * Lane::inputs);
  LAUNCH(copies_in_global, 1, 64)(in, zeros<u32>(64 * Lane::results), zeros<u8>(64 * area));
}

LANE_TEST(copies_of_copies) {
  struct Inner {
    u16 parts[3];
  };
  struct Outer {
    Inner inner[3];
    u32 last;
  } a, b = {};
  std::memcpy(&a, lane.in + lane.id, sizeof a);
  std::memcpy(&b.inner[1], &a.inner[lane[0] % 3], sizeof(Inner));
  std::memcpy(&a.inner[0].parts[1], &b.inner[1], 4);
  std::memcpy(&b.last, &a, sizeof b.last);
  std::memcpy(&a, &b, lane[1] % 2 * sizeof a);
  SAME(a.last, b.last, a.inner[0].parts[2], a.inner[1].parts[0], b.inner[2].parts[1]);
}

LANE_TEST(large_fills) {
  u32 words[300] = {};
  words[lane[0] % 300] = 5;
  std::memset(words + 10, 0xab, 1000);
  SAME(words[lane[0] % 300], words[lane[1] % 300], words[9], words[259], words[260]);
}

LANE_TEST(comparing_bytes) {
  const u32 a[] = {1, lane[0] % 3, 7}, b[] = {1, lane[1] % 3, 8};
  const int order = std::memcmp(a, b, lane[2] % 13);
  SAME(order < 0, order > 0, std::strlen(&"seven"[lane[3] % 6]));
}
