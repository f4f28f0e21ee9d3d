// RUN: vkcc %s -o %t.spv
// RUN: vkcc-run %t.spv --groups 1 --workgroup 1 --shared 256 -- 1 out:2 | grep -Fx "out = [0, 9]"
#include <vkcc/kernel.hpp>

struct alignas(64) Line {
  char bytes[64];
};

VKCC_KERNEL void k(int pick, unsigned *out) {
  VKCC_SHARED char small[20];
  char *chosen = pick ? vkcc::dynamic_shared<Line>()->bytes : small;
  chosen[pick] = 9;
  const volatile unsigned long address = reinterpret_cast<unsigned long>(chosen);
  out[0] = address % 64;
  out[1] = vkcc::dynamic_shared<char>()[1];
}
