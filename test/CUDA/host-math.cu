// Math on constants in host code is done once, by the compiler, and gives the C library's results.
// RUN: vkcc-nvcc -O2 -c %s -o %t.o && nm -u %t.o | not grep -Ew 'logl|expm1f?'
// RUN: vkcc-nvcc -O0 -c %s -o %t.plain.o && nm -u %t.plain.o | grep -w logl
// RUN: vkcc-nvcc %t.o -o %t && vkcc-nvcc %t.plain.o -o %t.plain
// RUN: %t > %t.txt && %t.plain | diff %t.txt -
#include <cmath>
#include <cstdio>
#include <random>

int main() {
  std::mt19937 engine(1); // NOLINT(bugprone-random-generator-seed): both programs draw the same.
  const double drawn = std::uniform_real_distribution<double>()(engine);
  std::printf("%a %La %a %a\n", drawn, std::log(3.0L), std::expm1(0.1), std::expm1(0.1F));
}
