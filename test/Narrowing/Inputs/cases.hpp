// `CASES { SAME(...); }` is a kernel, and on the host a program that checks that kernel's output.
// `n` is 3, which the compiler does not know.
#pragma once

#include <vkcc/kernel.hpp>

/// The values must be exact in a float, or at least give the same sixteenths.
template <class... Ts> void record(unsigned &hash, Ts... values) {
  const auto bits = [](auto value) {
    if constexpr (vkcc::detail::floating<decltype(value)>)
      return static_cast<unsigned>(static_cast<int>(value * 16));
    else
      return static_cast<unsigned>(value);
  };
  ((hash = hash * 1000 + bits(values)), ...);
}

#define SAME(...) record(out[__LINE__], __VA_ARGS__)
#define CASES VKCC_KERNEL void cases(int n, unsigned *out)
CASES;

#ifndef __VKCC__
#include <cstdio>

int main() {
  constexpr int lines = 512;
  unsigned host[lines] = {}, device[lines];
  cases(3, host);
  int failures = std::fread(device, sizeof device, 1, stdin) != 1;
  for (int line = 0; line != lines; ++line)
    if (host[line] != device[line]) {
      std::printf("line %d: device %u, host %u\n", line, device[line], host[line]);
      ++failures;
    }
  return failures != 0;
}
#endif
