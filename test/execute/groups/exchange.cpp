// Barriers, broadcasts, shifts and votes.
#include "shapes.hpp"

using namespace vkcc;

GROUP_TEST(moves) {
  const u32 x = m.in[m.rank], last = m.size - 1;
  const auto of = [&](u32 rank) { return m.in[rank < m.size ? rank : m.rank]; };
  EXPECT(group_broadcast(m.group, x), m.in[0]);
  EXPECT(group_broadcast(m.group, Affine{x, m.rank}, last), Affine{m.in[last], last});
  EXPECT(shift_group_left(m.group, x), of(m.rank + 1));
  EXPECT(shift_group_left(m.group, u8(x), 3), u8(of(m.rank + 3)));
  EXPECT(shift_group_right(m.group, u64(x) << 20, 2), u64(of(m.rank - 2)) << 20);
  EXPECT(permute_group_by_xor(m.group, x, 3), of(m.rank ^ 3));
  EXPECT(select_from_group(m.group, x, x % m.size), of(x % m.size));

  VKCC_SHARED u32 board[most_invocations];
  u32 *own = board + this_work_group().get_local_linear_id();
  group_barrier(m.group);
  *own = x;
  group_barrier(m.group);
  EXPECT((own - m.rank)[last - m.rank], m.in[last - m.rank]);
}

GROUP_TEST(votes) {
  const auto rare = [](u32 x) { return x % 32 == 5; };
  const auto common = [&](u32 x) { return !rare(x); };
  const auto any = [&](u32 end) {
    return m.fold(false, end, [&](u32 i) { return rare(m.in[i]); }, logical_or<>{});
  };
  const u32 x = m.in[m.rank];
  const bool found = any(m.size);
  EXPECT(any_of_group(m.group, rare(x)), found);
  EXPECT(any_of_group(m.group, x, rare), found);
  EXPECT(all_of_group(m.group, x, common), !found);
  EXPECT(none_of_group(m.group, rare(x)), !found);
  const u32 length = m.in[0] % 50;
  EXPECT(joint_any_of(m.group, m.in, m.in + length, rare), any(length));
  EXPECT(joint_all_of(m.group, m.in, m.in + length, common), !any(length));
  EXPECT(joint_none_of(m.group, m.in, m.in + length, rare), !any(length));
}
