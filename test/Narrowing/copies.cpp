// RUN: %{equals-host}
#include "Inputs/cases.hpp"

#include <cstddef>
#include <cstring>
#include <new>

struct Item {
  int key;
  double value;
  long count;
};
struct Point {
  double x, y, z;
};

static void copy_bytes(void *to, const void *from, std::size_t size) {
  std::memcpy(to, from, size);
}
static double first_of(const void *erased) { return static_cast<const Item *>(erased)->value; }

CASES {
  double from[8], to[8];
  long longs[6];
  Item items[4], others[4];
  for (int i = 0; i < 8; ++i)
    from[i] = i + 0.5, to[i] = -1, longs[i % 6] = i, items[i % 4] = {i, i * 0.25, -i};

  std::memcpy(to, from + 1, n * sizeof(double));
  std::memmove(from + 1, from, sizeof from - sizeof *from);
  std::memset(to + 6, 0, sizeof(double));
  std::memset(longs + 1, 0xff, (n - 1) * sizeof(long));
  for (int i = 0; i < 8; ++i)
    SAME(from[i], to[i], longs[i % 6]);

  std::memset(others, 0, sizeof others);
  copy_bytes(others + 1, items, sizeof(Item) * (n - 1));
  for (const Item &item : others)
    SAME(item.key, item.value, item.count);
  SAME(std::memcmp(longs + 1, longs + 2, sizeof(long)) == 0,
       std::memcmp(longs, longs + 1, 16) == 0);

  Point point;
  std::memcpy(&point, from + n, sizeof point);
  SAME(point.z, reinterpret_cast<Point *>(from)[n - 2].y, first_of(items + n));
  SAME(reinterpret_cast<unsigned long *>(longs)[n + 1]);

  // Byte offsets that lead to whole members.
  const char *bytes = reinterpret_cast<const char *>(items);
  SAME(*reinterpret_cast<const double *>(bytes + n * sizeof(Item) + offsetof(Item, value)));
  SAME(sizeof(Item), sizeof from / sizeof *from, alignof(double));

  alignas(Item) unsigned char storage[2 * sizeof(Item)];
  Item *placed = new (storage) Item{1, 2.5, n};
  placed[1] = items[n];
  SAME(placed[n - 2].value, placed[n - 3].count);
}
