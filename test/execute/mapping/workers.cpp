// Every index goes to exactly one worker, and so once to each thread of that worker.
#include "../groups/shapes.hpp"

#include <vkcc/workers.hpp>

#include <initializer_list>

using namespace vkcc;

namespace {

constexpr u32 cells = 7 * 9 * 11, policies = 4;

/// What the threads of one worker add up to. A worker of n threads has each add `whole / n`, and
/// its first thread the remainder too.
constexpr u32 whole = 1 << 20;
u32 share(u32 rank, u32 threads) { return whole / threads + (rank == 0 ? whole % threads : 0); }

struct Bounds {
  int begin[3], end[3], stride[3];
};

template <u32 N, class Group>
void visit(Group group, u32 weight, const Bounds &bounds, u32 *counts) {
  const auto last = [](const int (&all)[3]) {
    return Vec<int, N>::generate([&](u32 i) { return all[3 - N + i]; });
  };
  const IdxRange range{last(bounds.begin), last(bounds.end), last(bounds.stride)};
  const auto count = [&](u32 policy, auto... chosen) {
    for (const Vec<int, N> index : makeIdxMap(group, range, chosen...))
      atomic::add(&counts[policy * cells + linearize(last({7, 9, 11}), index + last({2, 2, 2}))],
                  weight);
  };
  count(0);
  count(1, layout::contiguous);
  count(2, traverse::tiled);
  count(3, traverse::tiled, layout::contiguous);
}

/// The workers of groups 2 and 5 exist once in each block, and so on; only one such set counts.
template <u32 N> void visit_as(u32 which, const Bounds &bounds, u32 *counts) {
  const auto block = this_work_group();
  const auto lanes = this_sub_group();
  const u32 rank = static_cast<u32>(block.get_local_linear_id());
  const u32 of_block = share(rank, static_cast<u32>(block.get_local_linear_range()));
  const u32 of_warp = share(lanes.get_local_linear_id(), lanes.get_local_linear_range());
  const bool last_block = block.get_group_linear_id() + 1 == block.get_group_linear_range();
  const bool last_warp = last_block && subgroup::id() + 1 == subgroup::count();
  // All groups become their index and count, so that the loops are compiled once.
  Vec<u32, N> index{}, size{};
  u32 weight = 0, number = 0;
  const auto consider = [&](auto group, u32 own) {
    if (number++ == which) {
      index = group.template idx<N>();
      size = group.template size<N>();
      weight = own;
    }
  };
  consider(worker::threadsInGrid, whole);
  consider(worker::blocksInGrid, of_block);
  consider(worker::threadsInBlock, last_block ? whole : 0);
  consider(worker::linearThreadsInGrid, whole);
  consider(worker::linearBlocksInGrid, of_block);
  consider(worker::linearThreadsInBlock, last_block ? whole : 0);
  consider(worker::linearThreadsInWarp, last_warp ? whole : 0);
  consider(worker::linearWarpsInBlock, last_block ? of_warp : 0);
  consider(worker::linearWarpsInGrid, of_warp);
  consider(worker::allThreads, last_block && rank == 0 ? whole : 0);
  consider(WorkerGroup{origin::block, unit::threads, linearized}, last_block ? whole : 0);
  if (which == 0)
    visit<N>(worker::threadsInGrid, weight, bounds, counts);
  else if (weight != 0)
    visit<N>(WorkerGroup{index, size}, weight, bounds, counts);
}

bool holds(const Bounds &bounds, u32 dimensions, u32 cell) {
  const int at[] = {int(cell / 99) - 2, int(cell / 11 % 9) - 2, int(cell % 11) - 2};
  for (u32 i = 0; i < 3; ++i)
    if (i < 3 - dimensions ? at[i] != -2
                           : at[i] < bounds.begin[i] || at[i] >= bounds.end[i] ||
                                 (at[i] - bounds.begin[i]) % bounds.stride[i] != 0)
      return false;
  return true;
}

} // namespace

VKCC_KERNEL void visit_range(u32 dimensions, u32 which, Bounds bounds, u32 *counts) {
  if (dimensions == 1)
    visit_as<1>(which, bounds, counts);
  else if (dimensions == 2)
    visit_as<2>(which, bounds, counts);
  else
    visit_as<3>(which, bounds, counts);
}

TEST(each_index_once) {
  constexpr Bounds ranges[] = {{{0, 0, 0}, {5, 7, 9}, {1, 1, 1}},
                               {{-2, 1, -1}, {5, 6, 9}, {3, 2, 4}},
                               {{0, 0, 3}, {2, 2, 3}, {1, 1, 1}},
                               {{1, 4, 5}, {2, 1, 2}, {1, 1, 2}}};
  u32 *counts = zeros<u32>(policies * cells);
  for (const host::Extent shape : {host::Extent(1), {37}, {5, 3}, {3, 2, 2}})
    for (u32 which = 0; which < 11; ++which)
      for (u32 dimensions = 1; dimensions <= 3; ++dimensions)
        for (const Bounds &bounds : ranges) {
          LAUNCH(visit_range, {2, shape.y > 1 ? 2U : 1U}, shape)(dimensions, which, bounds, counts);
          for (u32 i = 0; i < policies * cells; ++i) {
            assert(counts[i] == (holds(bounds, dimensions, i % cells) ? whole : 0));
            counts[i] = 0;
          }
        }
}

VKCC_KERNEL void near_the_limit(u32 *count) {
  for (const u32 i : makeIdxMap(worker::linearThreadsInGrid, IdxRange{~0U - 100, ~0U, 3U}))
    atomic::add(count, ~0U - i);
}
TEST(near_the_limit) {
  u32 *count = zeros<u32>(1);
  LAUNCH(near_the_limit, 3, 7)(count);
  assert(*count == 34 * 101 / 2);
}

VKCC_KERNEL void packs(float *sums, const float *a, const u8 *b, u32 size, u32 *total) {
  const SimdAlgo algorithm{worker::threadsInGrid};
  algorithm.concurrent(size, [](auto out, auto x) { out = x.load() * 2.0F + 1.0F; }, sums, a);
  const auto squares = [](auto x) { return x.load() * x.load(); };
  atomic::add(total, algorithm.transformReduce(size, 0U, plus<>{}, squares, b));
}
TEST(packs) {
  float *a = zeros<float>(200);
  const u8 *b = noise<u8>(200);
  for (u32 i = 0; i < 200; ++i)
    a[i] = static_cast<float>(b[i]);
  for (const u32 size : {0U, 3U, 64U, 187U})
    for (const u32 shift : {0U, 1U}) {
      float *sums = zeros<float>(200);
      u32 *total = zeros<u32>(1);
      LAUNCH(packs, 2, 5)(sums, a + shift, b + shift, size, total);
      for (u32 i = 0; i < size; ++i) {
        assert(sums[i] == 2 * a[i + shift] + 1);
        *total -= b[i + shift] * b[i + shift];
      }
      assert(*total == 0 && sums[size] == 0);
    }
}
