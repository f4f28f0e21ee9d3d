// When invocations store to the same byte or short at once, one of them wins.
#include "../execute.hpp"

namespace {

/// Each value has one bit set, so a mixture of two has none or several.
template <class T> bool one_wins(T *cells) {
  const u32 i = vkcc::local_id(0);
  cells[i % 3] = T(1U << i / 3 % (8 * sizeof(T)));
  vkcc::barrier();
  const T winner = cells[i % 3];
  vkcc::barrier();
  cells[i % 3] = 0;
  return __builtin_popcount(winner) == 1;
}

} // namespace

VKCC_KERNEL void racing_stores(u8 *bytes, u16 *shorts, u32 *out) {
  VKCC_SHARED u8 shared_bytes[3];
  VKCC_SHARED u16 shared_shorts[3];
  u32 *own = out + 4 * vkcc::local_id(0);
  own[0] = one_wins(shared_bytes);
  own[1] = one_wins(shared_shorts);
  own[2] = one_wins(bytes);
  own[3] = one_wins(shorts);
}
TEST(racing_stores) { LAUNCH(racing_stores, 1, 96)(zeros<u8>(4), zeros<u16>(4), zeros<u32>(384)); }
