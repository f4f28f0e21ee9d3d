#include "answer.vkcc.hpp"

#include <cstdio>

int main() {
  const vkcc::Device device;
  const vkcc::Buffer<int> out(device, 1);
  answer_kernels::answer(device, vkcc::threads(1), out);
  std::printf("answer %d\n", out.read()[0]);
}
