// Static and dynamic shared memory.
#include "../execute.hpp"

VKCC_KERNEL VKCC_WORKGROUP(8, 8) void transpose(const u32 *in, u32 *out, u32 n) {
  VKCC_SHARED u32 tile[8][9];
  const u32 x = vkcc::local_id(0), y = vkcc::local_id(1);
  tile[y][x] = in[vkcc::global_id(1) * n + vkcc::global_id(0)];
  vkcc::barrier();
  out[(vkcc::group_id(0) * 8 + y) * n + vkcc::group_id(1) * 8 + x] = tile[x][y];
}
TEST(transpose) { LAUNCH(transpose, {3, 3}, {8, 8})(noise<u32>(576), zeros<u32>(576), 24); }

VKCC_KERNEL void dynamic_and_static(u64 *data) {
  VKCC_SHARED u32 first;
  const u32 i = vkcc::local_id(0), n = vkcc::local_size(0);
  u64 *wide = vkcc::dynamic_shared<u64>();
  u8 *bytes = reinterpret_cast<u8 *>(wide + n);
  wide[i] = data[vkcc::global_id(0)];
  bytes[i] = u8(i * 3);
  if (i == 0)
    first = u32(wide[0]);
  vkcc::barrier();
  data[vkcc::global_id(0)] = wide[n - 1 - i] + bytes[(i + 1) % n] + first;
}
TEST(dynamic_and_static) {
  LAUNCH(dynamic_and_static, 2, 37, 37 * 9)(noise<u64>(74));
  LAUNCH(dynamic_and_static, 1, 128, 128 * 9)(noise<u64>(128));
}

LANE_TEST(exchange_within_a_subgroup) {
  VKCC_SHARED u32 values[64];
  values[vkcc::local_id(0)] = lane[0];
  vkcc::subgroup::barrier();
  SAME(values[vkcc::local_id(0) ^ 3]);
}
