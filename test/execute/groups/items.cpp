// Positions, work-items and atomic_ref.
#include "shapes.hpp"

#include <vkcc/atomic.hpp>

using namespace vkcc;

VKCC_KERNEL void positions(u32 *out) {
  const auto item = this_nd_item<3>();
  for (int dimension = 0; dimension < 3; ++dimension) {
    const u32 axis = 2 - dimension;
    assert(item.get_global_id(dimension) == global_id(axis));
    assert(item.get_local_id()[dimension] == local_id(axis));
    assert(item.get_group(dimension) == group_id(axis));
    assert(item.get_global_range(dimension) == global_size(axis));
    assert(item.get_local_range(dimension) == local_size(axis));
    assert(item.get_group_range(dimension) == num_groups(axis));
  }
  const u32 flat = (local_id(2) * local_size(1) + local_id(1)) * local_size(0) + local_id(0);
  const sub_group lanes = item.get_sub_group();
  assert(item.get_local_linear_id() == flat && this_nd_item<1>().get_local_id(0) == flat);
  assert(this_nd_item<2>().get_local_id(0) == flat / local_size(0));
  assert(item.get_group().leader() == (flat == 0) && lanes.leader() == (subgroup::lane() == 0));
  assert(lanes.get_group_linear_id() * lanes.get_max_local_range()[0] + lanes.get_local_id() ==
         flat);
  assert(lanes.get_local_linear_range() == subgroup::ballot_count(true));
  out[item.get_global_linear_id()] = static_cast<u32>(item.get_group_linear_id()) << 16 | flat;
}
TEST(positions) {
  for (const host::Extent shape : shapes)
    LAUNCH(positions, {2, 3, 2}, shape)(zeros<u32>(12 * most_invocations));
}

VKCC_KERNEL void work_items(const u32 *in, u32 *out) {
  VKCC_SHARED u32 grid[5][6];
  const auto g = this_work_group<2>();
  private_memory<u32, 2> kept(g);
  parallel_for_work_item(g, range(5, 6), [&](h_item<2> item) {
    const id<2> at = item.get_logical_local_id();
    kept(item) = in[item.get_local().get_linear_id()];
    grid[at[0]][at[1]] = ~kept(item);
  });
  g.parallel_for_work_item(range(5, 6), [&](h_item<2> item) {
    const auto flat = item.get_local().get_linear_id();
    out[flat] = kept(item) + grid[4 - item.get_local_id(0)][5 - item.get_local_id(1)];
    assert(out[flat] == in[flat] + ~in[29 - flat]);
  });
}
TEST(work_items) {
  for (const host::Extent shape : shapes)
    LAUNCH(work_items, 1, shape)(noise<u32>(30), zeros<u32>(30));
}

VKCC_KERNEL void references(const u32 *in, u32 *words, float *reals) {
  using Word = atomic_ref<u32, memory_order::acq_rel, memory_scope::device>;
  const u32 x = in[this_nd_item<3>().get_global_linear_id()];
  Word(words[0]) += x;
  Word(words[1]).fetch_sub(x, memory_order::relaxed);
  Word(words[2]) |= x & 0x1234;
  Word(words[3]) ^= x;
  Word(words[4]).fetch_and(x | 0xff);
  Word(words[5]).fetch_min(x);
  Word(words[6]).fetch_max(x);
  ++Word(words[7]);
  Word(words[8])--;
  const Word product(words[9]);
  for (u32 seen = product.load(); !product.compare_exchange_weak(seen, seen * (x | 1));) {
  }
  atomic_ref<float>(reals[0]) += static_cast<float>(x % 64);
  atomic_ref<float>(reals[1]).fetch_max(static_cast<float>(x % 1000));

  VKCC_SHARED u32 flag;
  const atomic_ref<u32, memory_order::seq_cst, memory_scope::work_group,
                   access::address_space::local_space>
      shared(flag);
  shared = 7;
  atomic_fence(memory_order::release, memory_scope::work_group);
  barrier();
  const u32 old = shared.exchange(8);
  Word(words[10]) += old == 7 ? 1 : 0;
  assert(shared == 8 && shared.is_lock_free());
}
TEST(references) {
  for (const host::Extent shape : shapes)
    LAUNCH(references, 2, shape)(noise<u32>(128), noise<u32>(11), zeros<float>(2));
}
