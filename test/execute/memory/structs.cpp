// Structs of 12 bytes, with padding, with bools, and nested.
#include "../execute.hpp"

struct Triple {
  u32 x, y, z;
};
struct Padded {
  u8 tag;
  u64 value;
  i16 tail;
};
struct Flags {
  bool first;
  u8 count;
  bool second;
};
struct Nested {
  Flags flags[2];
  Triple corners[2];
  Padded padded;
};

VKCC_KERNEL void twelve_bytes(const Triple *in, Triple *out) {
  VKCC_SHARED Triple tile[32];
  const u32 i = vkcc::local_id(0);
  tile[i] = in[i];
  vkcc::barrier();
  const Triple other = tile[31 - i];
  out[i] = {other.z, other.x + tile[i].y, other.y};
}
TEST(twelve_bytes) { LAUNCH(twelve_bytes, 1, 32)(noise<Triple>(33) + 1, zeros<Triple>(33)); }

VKCC_KERNEL void padded_fields(Padded *items) {
  Padded &item = items[vkcc::global_id(0)];
  item.value += item.tail;
  item.tail = i16(item.tag - 200);
  item.tag = u8(item.value >> 40);
}
TEST(padded_fields) { LAUNCH(padded_fields, 1, 32)(noise<Padded>(32)); }

VKCC_KERNEL void bools_in_structs(const u32 *in, Flags *out, u32 *counts) {
  VKCC_SHARED Flags tile[32];
  const u32 i = vkcc::local_id(0);
  tile[i] = {(in[i] & 1) != 0, u8(in[i] >> 8), in[i] > 0x80000000};
  vkcc::barrier();
  Flags flags = tile[(i + 5) % 32];
  flags.second = flags.first != flags.second;
  counts[i] = out[i].first + flags.first + 2 * flags.second;
  out[i] = flags;
}
TEST(bools_in_structs) {
  Flags *flags = zeros<Flags>(32);
  LAUNCH(bools_in_structs, 1, 32)(noise<u32>(32), flags, zeros<u32>(32));
  LAUNCH(bools_in_structs, 1, 32)(noise<u32>(32), flags, zeros<u32>(32));
}

namespace {
Nested changed(Nested copy, u32 which) {
  copy.corners[which % 2] = copy.corners[1 - which % 2];
  copy.flags[which / 2 % 2].second = true;
  copy.padded.value <<= 3;
  return copy;
}
} // namespace

LANE_TEST(nested_copies) {
  VKCC_SHARED Nested shared[64];
  const Nested first = {{{true, 1, false}, {false, lane.get<u8>(0), false}},
                        {{lane[1], 2, 3}, {4, lane[2], 6}},
                        {7, lane.get<u64>(3), -9}};
  Nested both[2] = {first, changed(first, lane[5])};
  shared[vkcc::local_id(0)] = both[lane[6] % 2];
  vkcc::barrier();
  both[lane[7] % 2] = shared[63 - vkcc::local_id(0)];
  for (const Nested &n : both) {
    SAME(n.flags[0].first, n.flags[0].second, n.flags[1].count, n.flags[1].second);
    SAME(n.corners[0], n.corners[1], n.padded.tag, n.padded.value, n.padded.tail);
  }
}
