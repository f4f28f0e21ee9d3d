#include <vkcc/kernel.hpp>

struct Item {
  bool used;
  short counts[2];
  double weight;
};

VKCC_KERNEL void saxpy(float a, const float *x, float *y, unsigned n) {
  const unsigned i = vkcc::global_id(0);
  if (i < n)
    y[i] += a * x[i];
}

VKCC_KERNEL void scalars(bool b, signed char c, unsigned u, long l, long *out) {
  out[0] = b;
  out[1] = c;
  out[2] = u;
  out[3] = l;
}

VKCC_KERNEL void add(Item *items, Item more) {
  Item &item = items[vkcc::global_id(0)];
  item.used = more.used;
  item.counts[1] += more.counts[1];
  item.weight += more.weight;
}

VKCC_KERNEL void shape(unsigned *out) {
  out[0] = vkcc::num_groups(0);
  out[1] = vkcc::num_groups(1);
  out[2] = vkcc::local_size(0);
  out[3] = vkcc::local_size(1);
}

VKCC_KERNEL void complain(const int *values) {
  vkcc::printf("%s\n", values ? "some" : "none");
  assert(values);
}
