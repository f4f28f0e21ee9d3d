#include <vkcc/kernel.hpp>

#include <array>
#include <span>

struct Base {
  int inherited;
};
struct Point : Base {
  float x, y;
  unsigned flags : 3;
  union {
    int i;
    float f;
  };
  std::array<short, 2> pair;
};
struct List {
  const Point *points;
  List *next;
};

VKCC_KERNEL void move(Point *points, Point by) { points->x += by.y + by.inherited + by.pair[1]; }
VKCC_KERNEL void walk(List) {}
VKCC_KERNEL void first(std::span<const float> values, float *out) { *out = values[0]; }
VKCC_KERNEL void numbers(int queue, float grid, bool kernel, const void *, int *out) {
  *out = queue + static_cast<int>(grid) + kernel;
}

template <int N> VKCC_KERNEL void set(int *out) { *out = N; }
template void set<-1>(int *);
template void set<1>(int *);
VKCC_KERNEL void set_1(int *out) { *out = 100; }

namespace outer::inner {
VKCC_KERNEL void größe(int *out) { *out = 5; }
} // namespace outer::inner
