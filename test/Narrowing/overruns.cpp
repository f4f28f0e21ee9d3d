// A member's address that is stored or chosen must not lead past the member unnoticed.
// RUN: vkcc %s --float64=narrow -o %t.spv
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 --workgroup 1 --disable float64
#include <vkcc/kernel.hpp>

#include <cstring>

struct S {
  double first, second;
  int a, b;
  double last;
};
struct Row {
  double values[2];
  int id;
};

// RUN: %{run} -k clear -- '[{1,2,3,4,5}]' 1 1 | grep -Fx "s = [{1, 0, 3, 4, 5}]"
// RUN: not %{run} -k clear -- '[{1,2,3,4,5}]' 0 4 2>&1 | grep "overruns.cpp:.*runs past a member of 'S'"
VKCC_KERNEL void clear(S *s, int which, unsigned n) {
  double *starts[2] = {&s->first, &s->second};
  std::memset(starts[which], 0, n * sizeof(double));
}

// RUN: %{run} -k fill_row -- '[{1,2,3}]' 2 | grep -Fx "row = [{0, 0, 3}]"
// RUN: not %{run} -k fill_row -- '[{1,2,3}]' 3 2>&1 | grep "runs past a member of 'Row'"
VKCC_KERNEL void fill_row(Row *row, unsigned n) { std::memset(row->values, 0, n * sizeof(double)); }

// A closure holds the address of a member beside that of an array, which is still only an array.
// RUN: %{run} -k beside -- '[{1,2,3,4,5}]' [1,2,3,4,5,6] 6 | grep -Fx "s = [{1, 2, 3, 4, 26}]"
VKCC_KERNEL void beside(S *s, const double *x, int n) {
  double &sum = s->last;
  const auto add = [&](int i) { sum += x[i]; };
  const auto twice = [&](int i) { add(i), add(i + 1); };
  for (int i = 0; i < n; i += 2)
    twice(i);
}

// RUN: not vkcc %s -DREFUSED --float64=narrow -o %t.spv %{refused}
#ifdef REFUSED
VKCC_KERNEL void from_table(S *s, int which) {
  double *starts[2] = {&s[0].first, &s[1].first};
  std::memset(starts[which], 0, sizeof(S)); // CHECK: :[[@LINE]]:{{.*}}past a member of 'S'
}
VKCC_KERNEL void from_volatile(S *s) {
  int *volatile start = &s->a;
  std::memset(start, 0, 16); // CHECK: :[[@LINE]]:{{.*}}past a member of 'S'
}
VKCC_KERNEL void strided(S *s, int which) {
  double *starts[2] = {&s->first, &s->last};
  starts[which][11] = 1; // CHECK: :[[@LINE]]:{{.*}}past a member of 'S'
}
VKCC_KERNEL void follows(double **kept) {
  std::memset(*kept, 0, sizeof(S)); // CHECK: :[[@LINE]]:{{.*}}past a member of 'S'
}
VKCC_KERNEL void keeps(S *s, double **kept) { *kept = &s->first; }
#endif
