// Loads that the optimiser moves: out of later iterations, and above stores.
#include "../execute.hpp"

namespace {
const u32 *row(const Lane &lane) { return lane.in + lane.id * Lane::inputs; }

/// Reads one word in each iteration, so a batch that runs too far changes the sum.
template <class T, int Step, class Stays> u32 walk(const Lane &lane, T first, Stays stays) {
  const u32 *word = lane.in + lane.id;
  u32 sum = 0;
  for (T at = first; stays(at); at += T(Step))
    sum = 3 * sum + *word++;
  return sum;
}

template <class T> void bounds(Lane &lane, T low, T high) {
  const T span = T(lane[0] % 40), up = low + span, down = high - span;
  SAME(walk<T, 1>(lane, low, [=](T at) { return at < up; }),
       walk<T, 1>(lane, down, [=](T at) { return high > at; }),
       walk<T, 1>(lane, down - 1, [=](T at) { return at <= high - 1; }),
       walk<T, 3>(lane, down - 3, [=](T at) { return at < high - 2; }),
       walk<T, 1>(lane, down, [=](T at) { return at != high; }),
       walk<T, -1>(lane, up, [=](T at) { return at > low; }),
       walk<T, -2>(lane, up + 2, [=](T at) { return at >= low + 2; }),
       walk<T, -1>(lane, up, [=](T at) { return at != low; }),
       walk<T, 1>(lane, high, [=](T at) { return at < down; }));
}
} // namespace

LANE_TEST(batches_end_with_the_loop) {
  const u32 inset = lane[1] % 2;
  bounds<u32>(lane, inset, ~inset);
  bounds<i32>(lane, i32(0x80000000 + inset), i32(0x7fffffff - inset));
  bounds<u64>(lane, inset, ~u64(inset));
}

LANE_TEST(indices_that_count_down) {
  const u32 last = 40 + lane[0] % 40;
  u32 sum = 0;
  for (u32 k = lane[1] % 3; k < last; ++k)
    sum = 3 * sum + row(lane)[k % 16] * lane.in[last - k];
  SAME(sum);
}

struct Triple {
  u32 x, y, z;
};

VKCC_KERNEL void streams(const Triple *points, const u32 *a, const u16 *b, u32 *out) {
  const u32 id = vkcc::global_id(0);
  u32 sum = 0;
  for (u32 i = 0; i < id; ++i)
    sum = 3 * sum + (points[i].x * id + points[i].y) * a[i] + points[i].z * b[i];
  out[id] = sum;
}
TEST(streams) {
  LAUNCH(streams, 1, 20)(noise<Triple>(20), noise<u32>(20), noise<u16>(20), zeros<u32>(20));
}

VKCC_KERNEL void in_place(u32 *words, u32 *others, const u32 *places) {
  const u32 id = vkcc::global_id(0), place = places[id] % 4;
  u32 *own = words + 8 * id, *other = others + 8 * id;
  own[0] += 1;
  own[1] += own[0];
  other[2] += 3;
  own[2] *= 5;
  own[place] ^= 0x55;
  own[3] += 7;
  __builtin_memcpy(reinterpret_cast<char *>(own + 4) + 3, &places[id], 2);
  own[6] = own[5];
  own[7] = own[4] + other[0];
}
TEST(in_place) {
  u32 *words = noise<u32>(8 * 32);
  LAUNCH(in_place, 1, 32)(words, noise<u32>(8 * 32), noise<u32>(32));
  LAUNCH(in_place, 1, 32)(words, words, noise<u32>(32));
}

struct Table {
  u32 words[61];
};

VKCC_KERNEL void parameter(u32 shift, Table read, Table changed, u32 *out) {
  const u32 id = vkcc::global_id(0);
  changed.words[id] = 0;
  u32 sum = 0;
  for (u32 i = 0; i < id + shift; ++i)
    sum = 3 * sum + read.words[i] + changed.words[i];
  out[id] = sum;
}
TEST(parameter) {
  const Table *tables = noise<Table>(2);
  LAUNCH(parameter, 1, 58)(3, tables[0], tables[1], zeros<u32>(58));
}

LANE_TEST(counts_that_are_only_bounded) {
  u32 words[5], count = 0, sum = 0;
  for (u32 i = 0; i < 5; ++i) {
    words[i] = lane[i];
    count += lane[i + 5] % 2;
  }
  for (u32 i = 0; i < count && words[i] % 7 != 0; ++i)
    sum = 3 * sum + words[i];
  SAME(sum);
}

LANE_TEST(indices_that_wrap) {
  const u32 *middle = lane.in + 128;
  const i8 small = i8(lane[0]);
  const i32 wide = small + 100;
  const i8 cut = i8(wide);
  SAME(middle[small], middle[i8(small + 100)], middle[i8(small - 100)], wide, cut, middle[cut]);
  const u8 *bytes = reinterpret_cast<const u8 *>(middle);
  const u32 below = -(lane[1] % 4 + 1);
  SAME(bytes[below + 4], bytes[below + 5], bytes[i32(below)], bytes[i32(below + 3)]);
}
