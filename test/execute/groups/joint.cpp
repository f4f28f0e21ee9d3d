// Reductions and scans of a range.
#include "shapes.hpp"

using namespace vkcc;

namespace {

/// Room that only this group uses.
template <class T, class Group> T *room(const Members<Group> &m) {
  const auto own = this_work_group().get_group_linear_id() * most_invocations +
                   this_work_group().get_local_linear_id();
  return reinterpret_cast<T *>(m.out - own + (own - m.rank + 2) * 126);
}

} // namespace

GROUP_TEST(ranges) {
  const u32 length = m.in[0] % 100;
  const auto value = [&](u32 i) { return m.in[i]; };
  EXPECT(joint_reduce(m.group, m.in, m.in + length, plus<>{}), m.fold(0U, length, value, plus<>{}));
  EXPECT(joint_reduce(m.group, m.in, m.in + length, 5U, maximum<>{}),
         m.fold(5U, length, value, maximum<>{}));

  u32 *out = room<u32>(m);
  const u32 probe = m.in[m.rank] % (length + 1);
  EXPECT(joint_exclusive_scan(m.group, m.in, m.in + length + 1, out, plus<>{}) - out, length + 1);
  EXPECT(out[probe], m.fold(0U, probe, value, plus<>{}));
  group_barrier(m.group);
  joint_inclusive_scan(m.group, m.in, m.in + length + 1, out, bit_xor<>{});
  EXPECT(out[probe], m.fold(0U, probe + 1, value, bit_xor<>{}));
  group_barrier(m.group);
}

GROUP_TEST(ordered_in_place) {
  const u32 length = m.in[0] % 50 + 1, probe = m.in[m.rank] % length;
  const auto value = [&](u32 i) { return Affine{m.in[i] | 1, m.in[i + 1]}; };
  const Affine init{3, 4};
  auto *data = room<Affine>(m);
  const auto fill = [&] {
    group_barrier(m.group);
    for (u32 i = m.rank; i < length; i += m.size)
      data[i] = value(i);
    group_barrier(m.group);
  };
  fill();
  EXPECT(joint_reduce(m.group, data, data + length, init, Compose{}),
         m.fold(init, length, value, Compose{}));
  joint_exclusive_scan(m.group, data, data + length, data, init, Compose{});
  EXPECT(data[probe], m.fold(init, probe, value, Compose{}));
  fill();
  joint_inclusive_scan(m.group, data, data + length, data, Compose{}, init);
  EXPECT(data[probe], m.fold(init, probe + 1, value, Compose{}));
}
