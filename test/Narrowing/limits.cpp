// A limit of a 64-bit type stays that limit, and a number with the value of a 32-bit one stays a number.
// RUN: vkcc %s %{narrow} -o %t.spv
// DEFINE: %{run} = vkcc-run %t.spv --groups 1 --disable float64,int64
#include <vkcc/kernel.hpp>

#include <cfloat>
#include <climits>
#include <cstdint>
#include <cstring>
#include <limits>

// RUN: %{run} --workgroup 1 -k stored -- out:5 out:3 | FileCheck %s --check-prefix=STORED
// STORED: s = [9223372036854775807, -9223372036854775807, -1, 1, 9223372036854775806]
// STORED: u = [18446744073709551615, 18446744073709551615, 65535]
VKCC_KERNEL void stored(long *s, std::size_t *u) {
  volatile long most = LONG_MAX;
  s[0] = most;
  s[1] = LONG_MIN + 1;
  s[2] = static_cast<int>(most);
  s[3] = static_cast<float>(most) > 9e18F;
  s[4] = most - 1;
  u[0] = SIZE_MAX;
  std::memset(u + 1, 0xff, sizeof *u);
  u[2] = static_cast<unsigned short>(u[0]);
}

// RUN: %{run} --workgroup 4 -k least -- [7,-3] 2 out:1 | grep -Fx "out = [-3]"
// RUN: %{run} --workgroup 4 -k least -- [7,-3] 0 out:1 | grep -Fx "out = [9223372036854775807]"
// RUN: not %{run} --workgroup 4 -k least -- [2147483647] 1 out:1 2>&1 | grep "is 2147483647"
VKCC_KERNEL void least(const long *in, unsigned n, long *out) {
  VKCC_SHARED long best;
  best = std::numeric_limits<long>::max();
  vkcc::barrier();
  if (vkcc::local_id(0) < n)
    vkcc::atomic::min(&best, in[vkcc::local_id(0)]);
  vkcc::barrier();
  *out = best;
}

// RUN: %{run} --workgroup 1 -k plain -- [2147483647,-2147483648] | grep -Fx "x = [-2147483648, 2147483647]"
VKCC_KERNEL void plain(long *x) {
  x[0] = x[1];
  x[1] = INT_MAX;
}

// RUN: not %{run} --workgroup 1 -k collides -- 2147483647 out:2 2>&1 | grep "does not fit"
// RUN: %{run} --workgroup 1 -k collides -- 5 out:2 | grep -Fx "x = [9223372036854775807, 5]"
VKCC_KERNEL void collides(int number, long *x) {
  x[0] = LONG_MAX;
  x[1] = number;
}

// RUN: %{run} --workgroup 1 -k guards -- [2000000000] | grep -Fx "x = [0]"
VKCC_KERNEL void guards(long *x) { *x = *x > LONG_MAX - *x; }

// RUN: %{run} --workgroup 1 -k as_unsigned -- [5] out:1 | grep -Fx "large = [0]"
// RUN: not %{run} --workgroup 1 -k as_unsigned -- [-5] out:1 2>&1 | grep "does not fit"
VKCC_KERNEL void as_unsigned(long *x, int *large) {
  *large = *reinterpret_cast<unsigned long *>(x) / 7 > 1'000'000'000;
}

// RUN: %{run} --workgroup 1 -k reals -- out:5 | FileCheck %s --check-prefix=REALS
// REALS: x = [-1.7976931348623157e+308, 1.1920928955078125e-07, 2.220446049250313e-16, 4.440892098500626e-16, 1.0000001192092896]
VKCC_KERNEL void reals(double *x) {
  x[0] = std::numeric_limits<double>::lowest();
  x[1] = DBL_EPSILON;
  x[2] = 2.220446049250313e-16;
  x[3] = 1.0 / 2251799813685248;
  x[4] = 1 + DBL_EPSILON;
}

// RUN: %{run} --workgroup 1 -k float_limit -- out:1 | grep -Fx "x = [3.4028234663852886e+38]"
VKCC_KERNEL void float_limit(double *x) { *x = FLT_MAX; }

// RUN: not vkcc %s -DREFUSED %{narrow} -o %t.spv %{refused}
#ifdef REFUSED
// CHECK: :[[@LINE+1]]:{{.*}}does not fit a float
VKCC_KERNEL void by_value(double *x) { *x = 1.7976931348623157e308; }
// CHECK: :[[@LINE+1]]:{{.*}}cannot be told apart
VKCC_KERNEL void both(double *x) { x[0] = DBL_MAX, x[1] = FLT_MAX; }
constexpr long ends[] = {INT_MAX, LONG_MAX};
// CHECK: :[[@LINE+1]]:{{.*}}cannot be told apart
VKCC_KERNEL void table(long *x) { *x = ends[*x]; }
#endif
