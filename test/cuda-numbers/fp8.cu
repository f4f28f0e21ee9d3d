// Conversions of the 8-bit floats: from every 16-bit float, from floats and doubles at and around
// each tie, and from every code.
// RUN: vkcc-nvcc %s -std=c++14 -o %t && %t | %same_as fp8
// RUN: %t host | %same_as fp8
// RUN: %if lavapipe22 %{ %lavapipe22 %t | %same_as fp8 %}
// RUN: %if swiftshader %{ %swiftshader %t | %same_as fp8 %}
#include "Inputs/sides.h"

#include <cuda_fp8.h>

/// Numbers that run through their upper bits. The rest are zero, or one more or less than that.
struct Operands {
  BOTH explicit Operands(unsigned i)
      : h{(unsigned short)i}, b{(unsigned short)i}, h2{h.x, (unsigned short)~i}, b2{h2.x, h2.y},
        f(bits_as<float>((i >> 2 << 18) + (i & 3) - 1)),
        d(bits_as<double>(wide_bits(i >> 2) + (i & 3) - 1)), f2{f, -2.5f}, d2{d, 3.5},
        // Near each power of two, and of both signs.
        n((i & 256 ? -1 : 1) * ((1ULL << i % 64) + (i >> 6 & 3) - 1 + (i >> 10))) {}

  /// The exponents of float and some beyond, and those of zero and infinity.
  BOTH static u64 wide_bits(u64 i) {
    const u64 field = i >> 4 & 511, exponent = field == 0 ? 0 : field == 511 ? 2047 : field + 768;
    return i >> 13 << 63 | exponent << 52 | (i & 15) << 48;
  }

  __half_raw h;
  __nv_bfloat16_raw b;
  __half2_raw h2;
  __nv_bfloat162_raw b2;
  float f;
  double d;
  float2 f2;
  double2 d2;
  long long n;
};

#define FUNCTIONS(X)                                                                               \
  X(__nv_cvt_float_to_fp8(x.f, saturate, format))                                                  \
  X(__nv_cvt_double_to_fp8(x.d, saturate, format))                                                 \
  X(__nv_cvt_halfraw_to_fp8(x.h, saturate, format))                                                \
  X(__nv_cvt_bfloat16raw_to_fp8(x.b, saturate, format))                                            \
  X(__nv_cvt_float2_to_fp8x2(x.f2, saturate, format))                                              \
  X(__nv_cvt_double2_to_fp8x2(x.d2, saturate, format))                                             \
  X(__nv_cvt_halfraw2_to_fp8x2(x.h2, saturate, format))                                            \
  X(__nv_cvt_bfloat16raw2_to_fp8x2(x.b2, saturate, format))                                        \
  X(__nv_cvt_fp8_to_halfraw(i, format))                                                            \
  X(__nv_cvt_fp8x2_to_halfraw2(i, format))                                                         \
  X(__nv_cvt_float_to_e8m0(x.f, saturate, rounding))                                               \
  X(__nv_cvt_double_to_e8m0(x.d, saturate, rounding))                                              \
  X(__nv_cvt_bfloat16raw_to_e8m0(x.b, saturate, rounding))                                         \
  X(__nv_cvt_float2_to_e8m0x2(x.f2, saturate, rounding))                                           \
  X(__nv_cvt_double2_to_e8m0x2(x.d2, saturate, rounding))                                          \
  X(__nv_cvt_bfloat162raw_to_e8m0x2(x.b2, saturate, rounding))                                     \
  X(__nv_cvt_e8m0_to_bf16raw(i))                                                                   \
  X(__nv_cvt_e8m0x2_to_bf162raw(i))

DIGESTS(Functions, FUNCTIONS, const Operands x(i & 0xffff);
        const auto saturate = i >> 16 & 1 ? __NV_SATFINITE : __NV_NOSAT;
        const auto format = i >> 17 ? __NV_E5M2 : __NV_E4M3;
        const auto rounding = i >> 17 ? cudaRoundPosInf : cudaRoundZero);

/// Devices differ in the bits of a NaN that they widen.
BOTH double without_nan(double x) { return x == x ? x : 0.3; }

#define INTEGER(X, Integer) X(One((Integer)x.n)) X((Integer)one)
// clang-format off
#define TYPES(X)                                                                                   \
  X(One(x.f)) X(One(x.d)) X(One(__half(x.h))) X(One(__nv_bfloat16(x.b)))                           \
  X(float(one)) X(without_nan(double(one))) X(__half(one)) X(__nv_bfloat16(one)) X(bool(one))      \
  X((char)one) X((signed char)one) X((unsigned char)one)                                           \
  INTEGER(X, short) INTEGER(X, unsigned short) INTEGER(X, int) INTEGER(X, unsigned)                \
  INTEGER(X, long) INTEGER(X, unsigned long) INTEGER(X, long long) INTEGER(X, u64)                 \
  X(Two(x.f2)) X(Two(x.d2)) X(Two(__half2(x.h2))) X(Two(__nv_bfloat162(x.b2)))                     \
  X(float2(two)) X(__half2(two))                                                                   \
  X(Four(float4{1, x.f, 2, 3})) X(Four(double4{x.d, 1, 2, 4}))                                     \
  X(Four(__half2(x.h2), __half2(__half2_raw{0x3c00, 0x4400})))                                     \
  X(Four(__nv_bfloat162(__nv_bfloat162_raw{0x3f80, 0x4080}), __nv_bfloat162(x.b2)))                \
  X(float4(four)) X(sizeof(One) + 10 * alignof(Two) + 100 * alignof(Four))
// clang-format on

template <class One, class Two, class Four>
DIGESTS(Types, TYPES, const Operands x(i); const One one = bits_as<One>((unsigned char)i);
        const Two two = bits_as<Two>((unsigned short)i);
        const Four four = bits_as<Four>(i * 0x10307));

int main(int count, char **) {
  on_host = count > 1;
  Functions::print("functions", 1 << 18);
  Types<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>::print("e4m3", 1 << 16);
  Types<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>::print("e5m2", 1 << 16);
  Types<__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0>::print("e8m0", 1 << 16);
}
