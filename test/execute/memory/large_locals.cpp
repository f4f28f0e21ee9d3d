// Local variables past 16 KiB lie in a buffer, where those of a workgroup are interleaved.
#include "../execute.hpp"

namespace {

constexpr u32 spread = 24, bytes = 20000;

/// One of a few places, all over an array of `count` elements.
u32 place(u32 choice, u32 count) { return choice % spread * (count - 1) / (spread - 1); }

template <class T> void fill_and_read(Lane &lane) {
  constexpr u32 count = bytes / sizeof(T);
  T elements[count];
  for (u32 i = 0; i < spread + lane[0] % 2; ++i)
    elements[place(i, count)] = static_cast<T>(lane[i % 16] >> 8);
  elements[place(lane[1], count)] = static_cast<T>(lane.id);
  for (u32 i = 2; i < 10; ++i)
    SAME(elements[place(lane[i], count)]);
}

} // namespace

LANE_TEST(large_bytes) { fill_and_read<u8>(lane); }
LANE_TEST(large_doubles) { fill_and_read<double>(lane); }

LANE_TEST(large_arrays_of_several_kinds) {
  fill_and_read<u16>(lane);
  fill_and_read<u32>(lane);
  fill_and_read<float>(lane);
}

LANE_TEST(large_array_of_records) {
  struct Record {
    u8 tag;
    u16 count;
    u64 sum;
  };
  constexpr u32 count = bytes / sizeof(Record);
  Record records[count] = {};
  for (u32 i = 0; i < 12; ++i) {
    Record &record = records[place(lane[i], count)];
    record = {static_cast<u8>(i), static_cast<u16>(record.count + 1), record.sum + lane[i]};
  }
  const Record &chosen = lane[12] % 2 != 0 ? records[place(lane[0], count)] : records[count - 1];
  SAME(chosen.tag, chosen.count, chosen.sum);
}

LANE_TEST(walk_through_a_large_array) {
  u32 words[bytes / 4];
  u32 *const first = words + place(lane[0], bytes / 4 - 40), *const end = first + lane[1] % 40;
  u32 next = lane[2];
  for (u32 *at = first; at != end; ++at)
    *at = next += lane[3];
  u32 sum = 0;
  for (const u32 *at = end; at > first;)
    sum = sum * 3 + *--at;
  SAME(sum);
}

LANE_TEST(large_array_that_stays_whole) {
  u8 large[bytes], small[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  u16 other[bytes / 2];
  const u32 at = place(lane[0], bytes - 16);
  for (u32 i = 0; i < 8; ++i) {
    large[at + i] = static_cast<u8>(lane[i]);
    other[at / 2 + i] = static_cast<u16>(lane[i + 1]);
  }
  u32 word = 0;
  __builtin_memcpy(&word, (lane[9] % 2 != 0 ? large + at : small) + lane[10] % 4, sizeof word);
  SAME(word, other[at / 2 + lane[11] % 8]);
}
