// Pointers that are kept as the distance from one object to another.
#include "../execute.hpp"

#include <cstdint>

namespace {

template <class Offset> struct ThroughIntegers {
  Offset offset;
  void set(u32 *target) { offset = Offset(std::uintptr_t(target) - std::uintptr_t(this)); }
  u32 *get() const { return reinterpret_cast<u32 *>(std::uintptr_t(this) + offset); }
};

struct ThroughBytes {
  i64 offset;
  void set(u32 *target) {
    offset = reinterpret_cast<char *>(target) - reinterpret_cast<char *>(this);
  }
  u32 *get() { return reinterpret_cast<u32 *>(reinterpret_cast<char *>(this) + offset); }
};

template <class Link> u32 follow(u32 which, u32 value) {
  u32 first[4] = {1, 2, 3, 4}, second[4] = {5, 6, 7, 8};
  Link links[2];
  links[0].set(first);
  links[1].set(second);
  links[which % 2].get()[which / 2 % 4] = value;
  return first[which / 2 % 4] + 3 * second[which / 2 % 4] + links[~which % 2].get()[1];
}

} // namespace

LANE_TEST(relative_through_integers) {
  SAME(follow<ThroughIntegers<i64>>(lane.get<u32>(0), lane.get<u32>(1)));
  SAME(follow<ThroughIntegers<i32>>(lane.get<u32>(2), lane.get<u32>(1)));
}

LANE_TEST(relative_through_bytes) {
  SAME(follow<ThroughBytes>(lane.get<u32>(0), lane.get<u32>(1)));
}

VKCC_KERNEL void relative_across_spaces(u32 *out) {
  VKCC_SHARED u32 tile[32];
  VKCC_SHARED ThroughIntegers<i64> links[2];
  const u32 i = vkcc::local_id(0);
  tile[i] = 20 + i;
  if (i == 0) {
    links[0].set(tile);
    links[1].set(out + 32);
  }
  vkcc::barrier();
  out[i] = links[i % 2].get()[31 - i]++;
}
TEST(relative_across_spaces) { LAUNCH(relative_across_spaces, 1, 32)(zeros<u32>(64)); }

/// The compiler cannot see what it holds.
struct Hidden {
  volatile u64 distance;

  void set(const u32 *target) { distance = u64(target) - u64(this); }
  const u32 *get() const { return (const u32 *)(u64(this) + distance); }
};

LANE_TEST(rebuilt_pointers_that_are_only_compared) {
  u32 own[2] = {lane[0], lane[1]};
  const u32 *const choices[] = {own, own + 1, lane.in};
  Hidden known, loaded;
  known.set(own);
  loaded.set(choices[lane[2] % 3]);
  SAME(known.get() == own);
  SAME(loaded.get() == own + 1);
  SAME(loaded.get() == lane.in);
}

LANE_TEST(distance_to_a_pointer_that_was_loaded) {
  u32 first[2] = {lane[0], lane[1]}, second[2] = {lane[2], lane[3]};
  const u32 *const choices[] = {first, second, second + 1};
  struct {
    volatile long distance;
  } link;
  link.distance = (const char *)choices[lane[4] % 3] - (const char *)&link;
  const char *volatile base = (const char *)&link; // The host's compiler would assume the same.
  SAME(*(const u32 *)(base + link.distance));
}
