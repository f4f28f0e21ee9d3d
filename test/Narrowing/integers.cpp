// RUN: %{equals-host}
#include "Inputs/cases.hpp"

#include <climits>
#include <cstdint>
#include <cstdlib>

using std::size_t;

static size_t find(const long *values, size_t count, long wanted) {
  for (size_t i = 0; i < count; ++i)
    if (values[i] == wanted)
      return i;
  return SIZE_MAX;
}

CASES {
  // Signed and unsigned values keep their meaning.
  const unsigned big = 4000000000U + n;
  const long negative = -n, from_unsigned = big;
  const unsigned long high = big;
  SAME(negative < 0, negative / 2, negative % 2, negative >> 1, from_unsigned > 0,
       from_unsigned / 7);
  SAME(high > 5, high / 7, high % 7, high >> 4, float(high) > 3e9F, float(negative));
  SAME(negative < from_unsigned, from_unsigned == int(big), negative >> 63, high >> 63);
  SAME(static_cast<unsigned long>(negative) >> 63, std::labs(negative + 1),
       std::ldiv(-7L * n, 4).rem);
  unsigned long stored[4] = {};
  long values[4] = {5, -7, 9, -11};
  stored[n] = high;
  SAME(stored[n] / 3, stored[n] > stored[n - 1], values[n] / 2, values[n] < values[n - 1]);

  // Values may wrap around where nothing looks at them.
  for (size_t i = n; i-- > 0;)
    SAME(values[i]);
  for (size_t i = n; i != size_t(-1); --i)
    SAME(values[i]);
  SAME(high * high % 4294967296, high * 5 % 16);
  SAME(int(high * high + 1), (high * 77) & 0xffff, (&values[3])[negative], ~high & 0xff);

  // Limits.
  long least = LONG_MAX, most = INT64_MIN;
  size_t smallest = SIZE_MAX;
  for (int i = 0; i <= n; ++i) {
    least = values[i] < least ? values[i] : least;
    most = values[i] > most ? values[i] : most;
    smallest = stored[i] + 2 < smallest ? stored[i] + 2 : smallest;
  }
  SAME(least, most, smallest, find(values, n, 9), find(values, n, 4) == SIZE_MAX);
  values[n - 1] = LONG_MAX, stored[n - 1] = SIZE_MAX;
  SAME(values[2] == LONG_MAX, values[2] > values[n], stored[2] == SIZE_MAX, stored[2] > stored[n]);

  // Shifts that are provably short, conversions, and bit counts.
  SAME(1L << (n & 15), high >> (n % 32U), long(n * -2.5F), size_t(n * 1e9F) / 1000);
  for (int bit = 0; bit < 20; ++bit)
    SAME(high >> bit & 1);
  SAME(__builtin_popcountl(high), __builtin_clzl(high), __builtin_ctzl(high + 1));
  SAME(high >> __builtin_ctzl(high + 1), (1UL << (63 - __builtin_clzl(high))) / 3);
  SAME(__builtin_popcountl(negative), __builtin_clzl(negative));
  switch (negative) {
  case -3:
    SAME(1);
    break;
  case 3:
    SAME(2);
  }
  long sum = 0;
  SAME(__builtin_add_overflow(negative, long(n), &sum), sum);
  enum class Wide : long { low = -2, high = 5 } wide[] = {Wide::low, Wide::high};
  SAME(wide[n - 3] < wide[n - 2]);
}
