// Pointers that are cast from a member's address, and then reach the rest of the record.
// RUN: %{equals-host}
#include "Inputs/cases.hpp"

#include <cstddef>
#include <cstring>

struct Pair {
  double x, y;
};
struct Item {
  int id, tag;
  double value;
  Pair pair;
  long counts[2];
  int first, last;
};

struct Left {
  double a = 1;
  virtual int side() { return 0; }
};
struct Right {
  long b = 2;
  virtual int other() { return 1; }
};
struct Both : Left, Right {};

static void clear(Item *item) { std::memset(&item->id, 0, offsetof(Item, last)); }

static void clear_from(int *id) { std::memset(id, 0, offsetof(Item, last)); }

CASES {
  Item items[8];
  for (int i = 0; i < 8; ++i)
    items[i] = {i + 1, 9, i + 0.5, {2, 3}, {4, i}, 6, 7 + i};

  const char *values = reinterpret_cast<const char *>(&items[0].value);
  const char *ids = reinterpret_cast<const char *>(&items[0].id);
  SAME(*reinterpret_cast<const double *>(values + n * sizeof(Item)));
  SAME(*reinterpret_cast<const int *>(ids + n * sizeof(Item)));
  SAME(*reinterpret_cast<const int *>(ids + sizeof(Item) + offsetof(Item, last)), ids[n - 3]);
  SAME((&items[0].last)[n * (sizeof(Item) / sizeof(int))], (&items[0].value)[n * 7]);

  std::memset(&items[0].value, 0, sizeof(Item) - offsetof(Item, value));
  std::memset(&items[1].id, 0, offsetof(Item, first));
  std::memcpy(&items[2].pair, &items[n].pair, sizeof(Item) - offsetof(Item, pair));
  std::memcpy(&items[n + 1].id, &items[0].id, (n - 1) * sizeof(Item));
  std::memcpy(items[6].counts, items[7].counts, (n - 1) * sizeof(long));
  Item *volatile hidden = items + n;
  clear(hidden);
  hidden = items + 7;
  clear_from(&hidden->id);
  hidden = items + 6;
  int *id = &hidden->id;
  std::memset(id, 0, offsetof(Item, first));
  for (const Item &item : items) {
    SAME(item.id, item.value, item.pair.y);
    SAME(item.counts[1], item.first, item.last);
  }

  Both both;
  Right alone;
  Right *right = n == 3 ? &both : &alone;
  SAME(dynamic_cast<void *>(right) == &both);
}
