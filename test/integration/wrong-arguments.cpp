// RUN: rm -rf %t && mkdir %t && vkcc %S/Inputs/typed.cpp --emit=header -o %t/typed.vkcc.hpp
// RUN: not g++ -std=c++20 -fsyntax-only -I%include -I%t %s 2>&1 | grep 'error:' | sort > %t/errors
// RUN: FileCheck %s --implicit-check-not=error: < %t/errors
#include "typed.vkcc.hpp"

#include <span>

using vkcc::Buffer, vkcc::Grid, vkcc::Queue;

template <class... Args>
constexpr bool numbers_takes =
    std::is_invocable_v<decltype(typed_kernels::numbers), Queue, Grid, Args...>;

static_assert(numbers_takes<long, double, bool, Buffer<char>, Buffer<int>>);
static_assert(numbers_takes<int, int, bool, std::nullptr_t, vkcc::BufferView<int>>);
static_assert(!numbers_takes<int, float, bool, std::nullptr_t>);
static_assert(!numbers_takes<float, float, bool, std::nullptr_t, Buffer<int>>);
static_assert(!numbers_takes<int, float, int, std::nullptr_t, Buffer<int>>);
static_assert(!numbers_takes<Buffer<int>, float, bool, std::nullptr_t, Buffer<int>>);
static_assert(!numbers_takes<int, float, bool, std::nullptr_t, Buffer<float>>);
static_assert(!numbers_takes<int, float, bool, std::nullptr_t, Buffer<unsigned>>);
static_assert(!numbers_takes<int, float, bool, std::nullptr_t, int *>);

struct Swapped {
  int inherited;
  float y, x;
  unsigned flags, either;
  std::array<short, 2> pair;
};
struct Retyped {
  int inherited;
  float x, y;
  unsigned flags, either;
  std::array<char, 4> pair;
};
struct Longer {
  const struct Incomplete *points;
  Longer *next;
  int more;
};
struct Renamed {
  const Incomplete *points;
  Renamed *previous;
};

void launch(const Queue &queue, const Grid &grid, const Buffer<Swapped> &swapped) {
  typed_kernels::move(queue, grid, swapped, Retyped{});
  // CHECK-DAG: error: {{.*}}the kernel's 'Point' has 'float x' at offset 4
  // CHECK-DAG: error: {{.*}}the kernel's 'Point' has 'float y' at offset 8
  // CHECK-DAG: error: {{.*}}the kernel's 'std::array<short, 2>' has
  typed_kernels::walk(queue, grid, Longer{});
  // CHECK-DAG: error: {{.*}}the kernel's 'List' has 16 bytes
  typed_kernels::walk(queue, grid, Renamed{});
  // CHECK-DAG: error: {{.*}}the kernel's 'List' has 'List * next' at offset 8
  typed_kernels::first(queue, grid, std::span<const int>(), nullptr);
  // CHECK-DAG: error: {{.*}}the kernel's 'std::span<const float{{.*}}' has
}
