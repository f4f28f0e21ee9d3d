// A small word that leaves a loop is not zero, though its bits are those of a denormal float.
// REQUIRES: lavapipe26
// RUN: vkcc %s -o %t.spv
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 --workgroup 4
// DEFINE: %{data} = -- [0,1,2147483748,8388608] [0,0,0,0] out:4
// RUN: %lavapipe26 %{run} -k masked %{data} | grep -F "out = [1, 0, 0, 0]"
// RUN: %lavapipe26 %{run} -k doubled %{data} | grep -F "out = [1, 0, 0, 0]"
// RUN: %lavapipe26 %{run} -k either %{data} | grep -F "out = [1, 0, 0, 0]"
// RUN: %lavapipe26 %{run} -k divisor %{data} | grep -F "out = [0, 1000, 10, 0]"
// RUN: %lavapipe26 %{run} -k lowest %{data} | grep -F "out = [0, 1, 3, 24]"
// RUN: %lavapipe26 %{run} -k least %{data} | grep -F "out = [0, 1, 1, 1]"
// RUN: %lavapipe26 %{run} -k wide %{data} | grep -F "out = [1, 0, 0, 0]"
// RUN: %lavapipe26 env VKCC_PROBES=flushed-integers=0 %{run} -k masked %{data} > %t.without
// RUN: grep -F "out = [1, 1, 1, 0]" %t.without
#include <vkcc/kernel.hpp>

namespace {

template <class T> T after_loop(const unsigned *in, const unsigned *counts) {
  const unsigned lane = vkcc::local_id(0);
  T value = in[lane];
  for (unsigned i = 0; i < counts[lane]; ++i)
    value = value / 7 + in[lane];
  return value;
}

} // namespace

#define TEST(name, T, expression)                                                                  \
  VKCC_KERNEL void name(const unsigned *in, const unsigned *counts, unsigned *out) {               \
    const T x = after_loop<T>(in, counts);                                                         \
    out[vkcc::local_id(0)] = (expression);                                                         \
  }

constexpr unsigned low = 0x7fffffff;

TEST(masked, unsigned, (x & low) == 0)
TEST(doubled, unsigned, x + x <= 1)
TEST(either, unsigned, x == 0 || x == ~low)
TEST(divisor, unsigned, counts[0] + vkcc::local_id(0) == 0 ? 0 : 1000 / (x & low))
TEST(lowest, unsigned, __builtin_ffs(static_cast<int>(x &low)))
TEST(least, unsigned, (x & low) < 1 ? x & low : 1)
TEST(wide, unsigned long, x << 1 == 0)
