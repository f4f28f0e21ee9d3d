// RUN: not vkcc %s --float64=narrow -o %t.spv %{refused}
// RUN: vkcc %s --float64=emulate -o %t.spv
// RUN: vkcc %s --int64=narrow -w -DONLY_FLOATS -o %t.spv
#include <vkcc/kernel.hpp>

#include <bit>
#include <cfloat>
#include <cstring>

#ifndef ONLY_FLOATS
VKCC_KERNEL void cast_bits(const double *x, int *out) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: this depends on the bytes of 'double', which change under --float64=narrow; use --float64=emulate
  *out = std::bit_cast<long>(*x) & 1;
}
VKCC_KERNEL void make_from_bits(long bits, double *out) {
  *out = std::bit_cast<double>(bits); // CHECK: :[[@LINE]]:{{.*}}'double'
}
VKCC_KERNEL void cast_pointer(const double *x, int *out) {
  *out = *reinterpret_cast<const long *>(x) & 1; // CHECK: :[[@LINE]]:{{.*}}'double'
}
#endif
VKCC_KERNEL void copy_bits(double x, int *out) {
  std::memcpy(out, &x, sizeof x); // CHECK: :[[@LINE]]:{{.*}}bytes of 'double'
}
VKCC_KERNEL void pun(double x, int *out) {
  union Words {
    double real;
    int words[2];
  } both = {x};
  *out = both.words[1]; // CHECK: :[[@LINE]]:{{.*}}members of union '{{.*}}Words' share bytes
}
VKCC_KERNEL void read_byte(const double *x, int *out) {
  *out = reinterpret_cast<const unsigned char *>(x)[7]; // CHECK: :[[@LINE]]:{{.*}}bytes of 'double'
}
VKCC_KERNEL void from_bytes(const char *bytes, double *out) {
  *out = *reinterpret_cast<const double *>(bytes); // CHECK: :[[@LINE]]:{{.*}}takes other data for
}
VKCC_KERNEL void from_void(const void *data, double *out) {
  *out = *static_cast<const double *>(data); // CHECK: :[[@LINE]]:{{.*}}takes other data for
}
VKCC_KERNEL void unknown_length(double *to, const double *from, unsigned bytes) {
  std::memcpy(to, from, bytes); // CHECK: :[[@LINE]]:{{.*}}bytes of 'double'
}
VKCC_KERNEL void half_an_element(double *to, const double *from) {
  std::memcpy(to, from, 12); // CHECK: :[[@LINE]]:{{.*}}bytes of 'double'
}
VKCC_KERNEL void fill_pattern(double *to) {
  std::memset(to, 0x7f, sizeof *to); // CHECK: :[[@LINE]]:{{.*}}bytes of 'double'
}
VKCC_KERNEL void huge(double *x) {
  *x *= 1e300; // CHECK: :[[@LINE]]:{{.*}}the constant 1e+300 does not fit a float
}
VKCC_KERNEL void tiny(double *x) {
  *x += 1e-300; // CHECK: :[[@LINE]]:{{.*}}the constant 1e-300 does not fit a float
}
VKCC_KERNEL void table(double *x, int i) {
  static constexpr double powers[] = {1, 1e100};
  *x = powers[i]; // CHECK: :[[@LINE]]:{{.*}}holds 1e+100, which does not fit
}
VKCC_KERNEL void round_by_adding(double *x) {
  *x += 0x1.8p52; // CHECK: :[[@LINE]]:{{.*}}counts on the digits of a double
}
union Either {
  double real;
  int integer;
};
// CHECK: :[[@LINE+1]]:{{.*}}parameter 'either' reaches 'Either', which is a union of different types
VKCC_KERNEL void union_buffer(Either *either) { either[1] = either[0]; }
