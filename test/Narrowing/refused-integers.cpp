// RUN: not vkcc %s --int64=narrow -w -o %t.spv %{refused}
// RUN: vkcc %s --int64=emulate -o %t.spv
#include <vkcc/kernel.hpp>

using u64 = unsigned long;

VKCC_KERNEL void high_half(const u64 *x, unsigned *out) {
  // CHECK: :[[@LINE+1]]:13: error: a shift by 32 or more needs the high half of an integer, which is lost under --int64=narrow; use --int64=emulate
  *out = *x >> 32;
}
VKCC_KERNEL void pack(unsigned high, unsigned low, u64 *out) {
  *out = u64(high) << 32 | low; // CHECK: :[[@LINE]]:{{.*}}a shift by 32 or more
}
VKCC_KERNEL void unknown_shift(u64 *x, int by) {
  *x <<= by; // CHECK: :[[@LINE]]:{{.*}}may shift by 32 or more
}
VKCC_KERNEL void bit_set(u64 *x, unsigned bit) {
  x[bit / 64] |= 1UL << bit % 64; // CHECK: :[[@LINE]]:{{.*}}may shift by 32 or more
}
VKCC_KERNEL void hash(u64 *x) {
  *x *= 0x9e3779b97f4a7c15; // CHECK: :[[@LINE]]:{{.*}}the constant 11400714819323198485 does not
}
VKCC_KERNEL void compare(const long *x, bool *out) {
  *out = *x < -5000000000; // CHECK: :[[@LINE]]:{{.*}}the constant -5000000000 does not fit
}
VKCC_KERNEL void store(long *x) {
  *x = 3000000000; // CHECK: :[[@LINE]]:{{.*}}the constant 3000000000 does not fit
}
VKCC_KERNEL void table(long *x, int i) {
  static constexpr long powers[] = {1, 1L << 40};
  *x = powers[i]; // CHECK: :[[@LINE]]:{{.*}}holds 1099511627776, which does not fit
}
VKCC_KERNEL void multiply_high(u64 *x) {
  *x = __uint128_t(x[0]) * x[1] >> 64; // CHECK: :[[@LINE]]:{{.*}}high half of a 64-bit product
}
VKCC_KERNEL void swap_bytes(u64 *x) {
  *x = __builtin_bswap64(*x); // CHECK: :[[@LINE]]:{{.*}}needs all 64 bits
}
VKCC_KERNEL void keep_address(int *p, u64 *out) {
  *out = u64(p); // CHECK: :[[@LINE]]:{{.*}}an address does not fit
}
VKCC_KERNEL void follow_address(u64 address) {
  *reinterpret_cast<int *>(address) = 1; // CHECK: :[[@LINE]]:{{.*}}an address does not fit
}
VKCC_KERNEL void read_word(const u64 *x, unsigned *out) {
  *out =
      reinterpret_cast<const unsigned *>(x)[1]; // CHECK: :[[@LINE]]:{{.*}}bytes of 'unsigned long'
}
VKCC_KERNEL void read_pair(const unsigned *x, u64 *out) {
  *out = *reinterpret_cast<const u64 *>(x); // CHECK: :[[@LINE]]:{{.*}}takes other data for
}
VKCC_KERNEL void bits_of_double(double x, long *out) {
  // CHECK-COUNT-2: :[[@LINE+1]]:{{.*}}'long'
  *out = __builtin_bit_cast(long, x);
}
