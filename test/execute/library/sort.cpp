// std::sort, which is recursive, and its relatives.
#include "../execute.hpp"

#include <algorithm>
#include <functional>

VKCC_KERNEL void sort_rows(u32 *rows, u32 width) {
  u32 *row = rows + vkcc::global_id(0) * width;
  std::sort(row, row + width - vkcc::global_id(0));
}
TEST(sort_rows) { LAUNCH(sort_rows, 1, 8)(noise<u32>(8 * 60), 60); }

LANE_TEST(sort_private_structs) {
  struct Item {
    u16 key;
    u8 index;
  } items[20];
  for (u32 i = 0; i < 20; ++i)
    items[i] = {u16(lane[i % 16] >> i << 5 | i), u8(i)};
  std::ranges::sort(items, std::greater{}, &Item::key);
  for (const Item &item : items)
    SAME(item.index);
}

LANE_TEST(selection_and_heaps) {
  u32 values[9];
  std::copy_n(lane.in + lane.id, 9, values);
  std::nth_element(values, values + 4, values + 9);
  SAME(values[4]);
  std::make_heap(values, values + 9);
  std::pop_heap(values, values + 9);
  SAME(values[0], values[8]);
}
