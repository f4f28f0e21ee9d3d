// The algorithms of <vkcc/block.hpp>.
#include "shapes.hpp"

#include <vkcc/block.hpp>

#include <initializer_list>

using namespace vkcc;

VKCC_KERNEL void sums(const u32 *in, u32 *out) {
  using Reduce = block_reduce<u32, 64>;
  using Scan = block_scan<Affine, 64>;
  VKCC_SHARED Reduce::storage_t reduce;
  VKCC_SHARED Scan::storage_t scan;
  VKCC_SHARED block_scan<u32>::storage_t words;
  for (u32 round = 0; round < 2; ++round) {
    const Members m(this_work_group(), in + round, out);
    const auto word = [&](u32 i) { return m.in[i]; };
    const auto value = [&](u32 i) { return Affine{m.in[i] | 1, i}; };
    EXPECT(Reduce(reduce).sum(word(m.rank)), m.fold(0U, m.size, word, plus<>{}));
    EXPECT(Reduce(tpos{}, reduce).reduce(word(m.rank), maximum<>{}),
           m.fold(0U, m.size, word, maximum<>{}));
    Affine composed{};
    Scan(scan).exclusive_sum(value(m.rank), composed, {3, 4}, Compose{});
    EXPECT(composed, m.fold(Affine{3, 4}, m.rank, value, Compose{}));
    u32 sum = 0;
    block_scan<u32>(words).inclusive_sum(word(m.rank), sum);
    EXPECT(sum, m.fold(0U, m.rank + 1, word, plus<>{}));
  }
}
TEST(sums) {
  for (const host::Extent shape : shapes)
    LAUNCH(sums, group_count, shape)(noise<u32>(256), zeros<u32>(128));
}

/// Sorts two parts by `scale % 16` and merges them. `offset` is an element's first position.
VKCC_KERNEL void sorts(const u32 *in, Affine *data, Affine *buffer, Affine *merged, u32 split,
                       u32 size) {
  using Sort = block_sort<u32, Affine, 8, 3>;
  using Merge = block_merge<Affine, 8, 5>;
  VKCC_SHARED Sort::storage_t sort;
  VKCC_SHARED Merge::storage_t merge;
  const Members m(this_work_group(), in, &data->scale);
  for (u32 i = m.rank; i < size; i += m.size)
    data[i] = {in[i], i};
  const auto key = [](const Affine &element) { return element.scale % 16; };
  const Affine *first = Sort(sort).sort(data, split, buffer, key);
  const Affine *second = Sort(sort).sort(data + split, size - split, buffer + split, key);
  Merge(merge).merge(first, split, second, size - split, merged,
                     [&](const Affine &a, const Affine &b) { return key(a) < key(b); });
  // Strictly rising pairs of key and position are a stable order of all the elements.
  for (u32 i = m.rank; i < size; i += m.size) {
    assert(merged[i].offset < size && merged[i].scale == in[merged[i].offset]);
    assert(i == 0 || (key(merged[i - 1]) << 16 | merged[i - 1].offset) <
                         (key(merged[i]) << 16 | merged[i].offset));
  }
}
TEST(sorts) {
  const u32 *in = noise<u32>(300);
  Affine *data = zeros<Affine>(300), *buffer = zeros<Affine>(300), *merged = zeros<Affine>(300);
  for (const host::Extent shape : shapes)
    for (const Affine sizes : {Affine{0, 0}, {0, 1}, {24, 47}, {25, 25}, {193, 300}})
      LAUNCH(sorts, 1, shape)(in, data, buffer, merged, sizes.scale, sizes.offset);
}
