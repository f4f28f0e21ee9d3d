// Kernels that every device can run.
#include "records.hpp"

#include <vkcc/kernel.hpp>

VKCC_KERNEL void saxpy(float a, const float *x, float *y, unsigned n) {
  const unsigned i = vkcc::global_id(0);
  if (i < n)
    y[i] += a * x[i];
}

/// Launches of this do not commute, so its result shows their order.
VKCC_KERNEL VKCC_WORKGROUP(1) void append(unsigned *number, unsigned digit) {
  *number = *number * 10 + digit;
}

/// Counts the visits of each invocation, and notes the shape of the grid.
VKCC_KERNEL void visit(unsigned *visits, unsigned *shape) {
  const unsigned row = vkcc::global_id(2) * vkcc::global_size(1) + vkcc::global_id(1);
  const unsigned i = row * vkcc::global_size(0) + vkcc::global_id(0);
  vkcc::atomic::add(&visits[i], 1U);
  if (i + 1 == vkcc::global_size(0) * vkcc::global_size(1) * vkcc::global_size(2)) {
    shape[0] = vkcc::num_groups(0);
    shape[1] = vkcc::num_groups(1);
    shape[2] = vkcc::num_groups(2);
  }
}

VKCC_KERNEL VKCC_WORKGROUP(1) void look_up(Table table, int index, int *out) {
  *out = table.values[index];
}

VKCC_KERNEL VKCC_WORKGROUP(1) void last(View view, float *out) {
  *out = view.data ? view.data[view.size - 1] : -1;
}

VKCC_KERNEL VKCC_WORKGROUP(4) void reverse(int *values) {
  int *shared = vkcc::dynamic_shared<int>();
  const unsigned i = vkcc::local_id(0);
  shared[i] = values[i];
  vkcc::barrier();
  values[i] = shared[3 - i];
}

VKCC_KERNEL VKCC_WORKGROUP(1) void spin(unsigned *out, unsigned count) {
  unsigned sum = 0;
  for (unsigned i = 0; i < count; ++i)
    sum = sum * 5 + i;
  *out = sum;
}

VKCC_KERNEL VKCC_WORKGROUP(1) void tally(int *values) {
  int counts[2000] = {};
  ++counts[values[0]];
  values[0] = counts[values[1]];
}

VKCC_KERNEL void greet(int number) { vkcc::printf("%s %+04d %.2f\n", "hello", number, 0.5F); }

VKCC_KERNEL void require_other([[maybe_unused]] unsigned id) { assert(vkcc::global_id(0) != id); }

namespace left {
VKCC_KERNEL void twin(int *out) { *out = 1; }
VKCC_KERNEL void only(int *out) { *out = 3; }
} // namespace left

namespace right {
VKCC_KERNEL void twin(int *out) { *out = 2; }
} // namespace right
