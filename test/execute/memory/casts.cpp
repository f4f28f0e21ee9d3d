// Memory viewed as another type.
#include "../execute.hpp"

OPTIONS("-fno-strict-aliasing");

namespace {
struct alignas(16) Quad {
  u32 x, y, z, w;
};

/// Reads and writes 32 bytes, aligned to 16, as one type after another.
void pun(Lane &lane, void *memory) {
  for (u32 i = 0; i < 8; ++i)
    static_cast<u32 *>(memory)[i] = lane[i];
  static_cast<u16 *>(memory)[lane[8] % 16] = 0xbeef;
  static_cast<u64 *>(memory)[lane[9] % 4] += 0x1ffffffff;
  static_cast<float *>(memory)[lane[10] % 8] = lane.get<float>(0);
  SAME(static_cast<u128 *>(memory)[lane[11] % 2], static_cast<i16 *>(memory)[lane[12] % 16]);
  static_cast<double *>(memory)[lane[13] % 4] = lane.get<double>(1);
  const Quad quad = static_cast<Quad *>(memory)[lane[14] % 2];
  SAME(quad.x, quad.y, quad.z, quad.w);
}
} // namespace

LANE_TEST(private_as_other_types) {
  alignas(16) u8 memory[32];
  pun(lane, memory);
}

LANE_TEST(shared_as_other_types) {
  alignas(16) VKCC_SHARED float memory[64][8];
  pun(lane, memory[vkcc::local_id(0)]);
}

LANE_TEST(global_as_other_types) { pun(lane, lane.out + lane.id * Lane::results + 128); }

LANE_TEST(shared_reused_between_barriers) {
  alignas(8) VKCC_SHARED u8 memory[512];
  const u32 i = vkcc::local_id(0);
  reinterpret_cast<double *>(memory)[i] = lane.get<double>(0);
  vkcc::barrier();
  SAME(reinterpret_cast<u32 *>(memory)[127 - i], memory[i * 7]);
  vkcc::barrier();
  reinterpret_cast<u16 *>(memory)[i] = lane.get<u16>(1);
  vkcc::barrier();
  SAME(reinterpret_cast<u64 *>(memory)[i / 2]);
}

LANE_TEST(bit_casts) {
  struct Halves {
    u16 low;
    i16 high;
  };
  const auto halves = __builtin_bit_cast(Halves, lane[0]);
  SAME(halves.low, halves.high, __builtin_bit_cast(u32, lane.get<float>(1)));
  SAME(__builtin_bit_cast(u64, lane.get<double>(2)));
  SAME(__builtin_bit_cast(double, lane.get<u64>(3) >> 12 | u64(1023) << 52) * 2);
}
