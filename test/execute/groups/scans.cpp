// Reductions and scans of one value from each member.
#include "shapes.hpp"

using namespace vkcc;

GROUP_TEST(sums) {
  const auto value = [&](u32 i) { return m.in[i]; };
  const u32 x = value(m.rank);
  EXPECT(reduce_over_group(m.group, x, plus<>{}), m.fold(0U, m.size, value, plus<>{}));
  EXPECT(reduce_over_group(m.group, x, 9U, plus<>{}), m.fold(9U, m.size, value, plus<>{}));
  EXPECT(exclusive_scan_over_group(m.group, x, plus<>{}), m.fold(0U, m.rank, value, plus<>{}));
  EXPECT(inclusive_scan_over_group(m.group, x, plus<>{}), m.fold(0U, m.rank + 1, value, plus<>{}));
}

GROUP_TEST(operators) {
  const auto check = [&](auto identity, auto op, auto value) {
    EXPECT(exclusive_scan_over_group(m.group, value(m.rank), op),
           m.fold(identity, m.rank, value, op));
  };
  check(1U, multiplies<>{}, [&](u32 i) { return m.in[i] | 1; });
  check(__builtin_inff(), minimum<>{}, [&](u32 i) { return float(i16(m.in[i])); });
  check(i8(-128), maximum<i8>{}, [&](u32 i) { return i8(m.in[i]); });
  check(~0U, bit_and<>{}, [&](u32 i) { return m.in[i] | m.in[i + 1] | m.in[i + 2]; });
  check(0U, bit_or<>{}, [&](u32 i) { return 1U << m.in[i] % 32; });
  check(u64(0), bit_xor<>{}, [&](u32 i) { return u64(m.in[i]) << 9; });
  check(true, logical_and<>{}, [&](u32 i) { return m.in[i] % 16 != 3; });
  check(false, logical_or<>{}, [&](u32 i) { return m.in[i] % 16 == 3; });
}

GROUP_TEST(ordered) {
  const auto value = [&](u32 i) { return Affine{m.in[i] | 1, m.in[i + 1]}; };
  const Affine x = value(m.rank), init{3, 4};
  EXPECT(reduce_over_group(m.group, x, Compose{}), m.fold(Affine{1, 0}, m.size, value, Compose{}));
  EXPECT(exclusive_scan_over_group(m.group, x, init, Compose{}),
         m.fold(init, m.rank, value, Compose{}));
  EXPECT(inclusive_scan_over_group(m.group, x, Compose{}, init),
         m.fold(init, m.rank + 1, value, Compose{}));
}

/// Those that have returned take no part.
VKCC_KERNEL void after_returns(const u32 *in, u32 *out) {
  const u32 rank = local_id(0);
  if (in[rank] % 3 == 0 || (rank >= 8 && rank < 24))
    return;
  u32 expected = 0;
  for (u32 i = 0; i <= rank; ++i)
    expected += in[i] % 3 == 0 || (i >= 8 && i < 24) ? 0 : in[i];
  out[rank] = inclusive_scan_over_group(this_work_group(), in[rank], plus<>{});
  assert(out[rank] == expected);
}
TEST(after_returns) { LAUNCH(after_returns, 1, 100)(noise<u32>(100), zeros<u32>(100)); }
