// Code that only seems to depend on the width.
// RUN: vkcc %s %{narrow} -Wno-narrow-wrap -Werror --emit=asm | FileCheck %s
// CHECK-NOT: OpCapability {{Float64|Int64}}
// CHECK-COUNT-6: OpEntryPoint
#include <vkcc/kernel.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <random>

VKCC_KERNEL void literal_and_index(float *x, std::size_t count, std::size_t pitch) {
  for (std::size_t i = vkcc::global_id(0); i < count; i += vkcc::global_size(0))
    x[i * pitch + i / pitch] = 0.1 * x[i];
}

VKCC_KERNEL void alignment(float *x, std::size_t *size) {
  if (reinterpret_cast<std::uintptr_t>(x) % 16 == 0)
    *size = (*size + 15) & ~std::size_t(15);
}

VKCC_KERNEL void limited_fill(double *x, int count) {
  std::size_t bytes = count * sizeof(double);
  if (bytes > 64)
    bytes = 64;
  std::memset(x, 0, bytes);
}

struct Keyed {
  long key;
  double value;
};

VKCC_KERNEL void sort(Keyed *items, int count) {
  std::sort(items, items + count, [](Keyed a, Keyed b) { return a.key < b.key; });
}

// Their state is `unsigned long`.
VKCC_KERNEL void twister(unsigned *x) { *x = std::mt19937(*x)(); }
VKCC_KERNEL void congruential(unsigned *x) { *x = std::minstd_rand(*x)(); }
