// RUN: %{equals-host}
#include "Inputs/cases.hpp"

struct Entry {
  char name[3];
  double value;
  long weight;
  const double *next;
};
struct Pair {
  double real;
  unsigned long count;
};

constexpr double weights[] = {0.5, -1.25, 3, 1e3};
constexpr long offsets[2][3] = {{-1, 2, -2000000000}, {4, -5, 6}};
constexpr unsigned long sizes[] = {1, 2, 3, 4000000000};
constexpr Entry entries[] = {{"ab", 1.5, -2, weights + 1}, {"cd", 2.5, 3, &weights[3]}, {}};
constexpr double sparse[64] = {1, 2, 3};
constexpr Pair pairs[40] = {{1.5, 2}, {3.5, 4}};
constexpr const Pair *second = &pairs[1];

CASES {
  SAME(weights[n], weights[n - 2], offsets[n - 3][n - 1] / 7, offsets[1][n - 2] < 0, sizes[n] / 7);
  SAME(entries[n - 2].name[1], entries[n - 2].value, entries[n - 3].weight, *entries[n - 2].next);
  SAME(entries[n - 3].next[1], entries[n - 1].next == nullptr, entries[1].next[-n]);
  SAME(sparse[n - 1], sparse[n * 20], pairs[n - 2].count, pairs[n * 10].real, second[n - 4].real);
  for (const double weight : weights)
    SAME(weight);
  const Entry entry = entries[n - 2];
  SAME(entry.value, entry.weight);

  // clang has several ways to fill a local from a constant.
  double small[] = {1.5, 2.5, 3.5, 4.5};
  long mostly_zero[40] = {7, -8};
  double mostly_set[40] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  Pair some[30] = {{1, 2}, {3, 4}};
  long ones[8] = {-1, -1, -1, -1, -1, -1, -1, -1};
  Entry mixed[2] = {{"x", 1, 2, weights + 2}, {"y", double(n), 4, weights}};
  static const Pair lasting[] = {{5, 6}, {7, 8}};
  small[n] += 1, mostly_zero[n] = 9, mostly_set[n] = 0, some[n].count = 1, ones[n] = 0;
  for (int i = 0; i < 4 * n; ++i)
    SAME(small[i % 4], mostly_zero[i], mostly_set[i], some[i].real, some[i].count, ones[i % 8] < 0);
  SAME(*mixed[n - 3].next, mixed[n - 2].value, mixed[n - 2].weight, lasting[n - 2].count);
}
