// Newer and rarer parts of the language.
#include "../execute.hpp"

#include <compare>
#include <initializer_list>

namespace {
struct Version {
  u8 major;
  i16 minor;
  float patch;
  auto operator<=>(const Version &) const = default;
};

struct Empty {};
struct Tight {
  [[no_unique_address]] Empty nothing;
  u32 value;
};
[[gnu::noinline]] Tight doubled(Empty, Tight tight) { return {{}, tight.value * 2}; }

u32 largest(std::initializer_list<u32> values) {
  u32 best = 0;
  for (const u32 value : values)
    best = value > best ? value : best;
  return best;
}

/// Points into itself, so it cannot be copied as bytes.
struct Cursor {
  u32 words[3];
  u32 *at;
  Cursor(u32 seed, u32 index) : words{seed, seed + 1, seed + 2}, at(words + index) {}
  Cursor(const Cursor &other) : Cursor(other.words[0], u32(other.at - other.words)) {}
};
Cursor bumped(Cursor cursor) { // NOLINT(performance-unnecessary-value-param): the point of it.
  *cursor.at *= 2;
  return {*cursor.at, 1};
}
} // namespace

LANE_TEST(three_way_comparison) {
  const Version a{u8(lane[0] % 2), i16(lane[1] % 3 - 1), float(lane[2] % 2)}, b{1, 0, 0.5F};
  SAME(a < b, a == b, a >= b, (lane.get<i64>(0) <=> lane.get<i64>(2)) < 0);
}

LANE_TEST(empty_members_and_lists) {
  SAME(doubled({}, {{}, lane[0]}).value, largest({lane[1], lane[2], 1000}), largest({}));
}

LANE_TEST(copy_constructors) {
  const Cursor first(lane[0], lane[1] % 3), second = bumped(first);
  SAME(*first.at, *second.at);
}

LANE_TEST(volatile_objects) {
  VKCC_SHARED volatile u16 board[64];
  volatile u64 own[2] = {lane.get<u64>(0), 5};
  volatile float real = lane.get<float>(2);
  board[vkcc::local_id(0)] = lane.get<u16>(3);
  vkcc::barrier();
  own[lane[4] % 2] = own[0] + board[63 - vkcc::local_id(0)];
  SAME(own[0], own[1], real, *static_cast<const volatile u32 *>(lane.in));
}

LANE_TEST(hints) {
  const u32 choice = lane[0] % 3;
  u32 x = lane[1];
  if (choice == 0) [[unlikely]]
    x += 1;
  else if (__builtin_expect(choice == 1, 1))
    x *= 3;
  else if (choice != 2)
    __builtin_unreachable();
  SAME(x, *static_cast<const u32 *>(__builtin_assume_aligned(lane.in, 4)));
}

LANE_TEST(vector_extension) {
  using Words = u32 __attribute__((vector_size(16)));
  Words a = {lane[0], lane[1], lane[2], lane[3]};
  const Words b = a * 3 + (a >> 2);
  a[lane[4] % 4] = b[lane[5] % 4];
  SAME(a[0], a[1], a[2], a[3], (a ^ b)[1]);
}
