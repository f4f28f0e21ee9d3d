// The header compiles without warnings under both compilers, and its launchers reach their kernels.
// RUN: rm -rf %t && mkdir %t && cp %S/Inputs/typed.cpp '%t/2d "é" kernels.cpp'
// RUN: vkcc '%t/2d "é" kernels.cpp' --emit=header --instantiate 'new=set<9>' -o %t/typed.vkcc.hpp
// DEFINE: %{flags} = -std=c++20 -Wall -Wextra -Wpedantic -Werror -I%include -I%t %s
// RUN: clang++ %{flags} -fsyntax-only
// RUN: g++ %{flags} -L%build/lib -Wl,-rpath,%build/lib -lrt-vk -o %t/program
// RUN: %t/program | FileCheck %s
// CHECK: 17 2.5 | 6 -1 1 100 5 9
#include "typed.vkcc.hpp"

#include <cstdio>

// The host's compiler can parse a kernel file, which here gives it the structs.
#include "Inputs/typed.cpp"

namespace kernels = _2d_kernels_kernels;

int main() {
  const vkcc::Device device;
  const vkcc::Grid one = vkcc::threads(1);
  Point by{};
  by.inherited = 10;
  by.y = 4;
  by.pair = {0, 3};
  const vkcc::Buffer<Point> point(device, 1);
  kernels::move(device, one, point, by);
  kernels::walk(device, one, List{point.address(), nullptr});

  const vkcc::Buffer<float> floats(device, {0, 2.5});
  kernels::first(device, one, std::span<const float>(floats.view(1).address(), 1), floats);

  const vkcc::Buffer<int> out(device, 6);
  kernels::numbers(device, one, 2UL, 3, true, floats, out);
  kernels::set_minus_1(device, one, out.view(1));
  kernels::set_1_2(device, one, out.view(2));
  kernels::set_1(device, one, out.view(3));
  kernels::outer::inner::größe(device, one, out.view(4));
  kernels::new_(device, one, out.view(5));

  std::printf("%g %g |", point.read()[0].x, floats.read()[0]);
  for (const int value : out.read())
    std::printf(" %d", value);
}
