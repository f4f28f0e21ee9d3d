// An argument leaves out denormal floats, which lavapipe 26 cannot keep.
// RUN: vkcc-nvcc -arch=sm_90 --vkcc-verify-each -Xcompiler -frounding-math %s -o %t && %t normal
// RUN: %if lavapipe22 %{ %lavapipe22 %t > %t.out && diff %S/Inputs/cuda/floats.txt %t.out %}
#include "Inputs/cases.h"

#include <algorithm>
#include <cfenv>
#include <limits>

template <class Compute> __attribute__((noinline)) auto rounded(int mode, Compute compute) {
  std::fesetround(mode);
  const volatile auto result = compute();
  std::fesetround(FE_TONEAREST);
  return result;
}
#define ROUNDED(mode, expression) rounded(FE_##mode, [&] { return expression; })

float flush(float x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0f, x) : x; }
double unit(double x) { return x > 0 ? std::min(x, 1.0) : 0; }
template <class T> T least(T a, T b) {
  return a != a || b < a || (a == b && std::signbit(b)) ? b : a;
}
template <class T> T whole(long double x, T nan) {
  return x != x ? nan
                : T(std::clamp<long double>(x, std::numeric_limits<T>::min(),
                                            std::numeric_limits<T>::max()));
}

/// `x` with that many digits, and in the range of a format whose exponents go up to `top`.
double fitted(long double x, int mode, int digits, int top, int bottom = 0) {
  if (!std::isfinite(x) || x == 0)
    return x;
  const int last = std::max(std::ilogb(x), bottom ? bottom : 1 - top) - digits + 1;
  const double result =
      std::ldexp(rounded(mode, [&] { return std::nearbyint(std::ldexp(x, -last)); }), last);
  const bool inwards = mode == FE_TOWARDZERO || mode == (x < 0 ? FE_UPWARD : FE_DOWNWARD);
  return std::fabs(result) < std::ldexp(2.0, top)
             ? result
             : std::copysign(inwards ? std::ldexp(2 - std::ldexp(1.0, 1 - digits), top) : INFINITY,
                             result);
}
double half(long double x, int mode = FE_TONEAREST) { return fitted(x, mode, 11, 15); }
double brain(long double x, int mode = FE_TONEAREST) { return fitted(x, mode, 8, 127); }

// These compute on `x`, `y` and `z` of 16 bits, and widen the result from `x`.
#define SHORT(T, text)                                                                             \
  "{ .reg .b16 x, y, z; cvt.rn." T ".f32 x, %1; cvt.rn." T ".f32 y, %2; cvt.rn." T                 \
  ".f32 z, %3;" text "cvt.f32." T " %0, x; }"
#define PAIRS(text)                                                                                \
  SHORT("f16",                                                                                     \
        "{ .reg .b32 u, v; mov.b32 u, {x, y}; mov.b32 v, {y, z};" text "mov.b32 {y, x}, u; }")

// clang-format off
__host__ __device__ void cases(const Operands &in, Results out) {
  SAME("add.f32 %0, %1, %2;", f, f, f, f, a + b)
  SAME("add.rm.f32 %0, %1, %2;", f, f, f, f, ROUNDED(DOWNWARD, a + b))
  SAME("sub.rz.f64 %0, %1, %2;", d, d, d, d, ROUNDED(TOWARDZERO, a - b))
  SAME("add.rn.ftz.f32 %0, %1, %2;", f, f, f, f, flush(flush(a) + flush(b)))
  SAME("sub.sat.f32 %0, %1, %2;", f, f, f, f, unit(a - b))
  SAME("mul.rp.f32 %0, %1, %2;", f, f, f, f, ROUNDED(UPWARD, a * b))
  SAME("mul.f64 %0, %1, -2.5e-1;", d, d, d, d, a / -4)
  SAME("mul.f32 %0, %1, 0f40400000;", f, f, f, f, a * 3)
  SAME("add.f64 %0, %1, 0d3FF8000000000000;", d, d, d, d, a + 1.5)
  SAME("fma.rn.f32 %0, %1, %2, %3;", f, f, f, f, std::fma(a, b, c))
  SAME("fma.rp.f64 %0, %1, %2, %3;", d, d, d, d, ROUNDED(UPWARD, std::fma(a, b, c)))
  SAME("mad.rz.f32 %0, %1, %2, %3;", f, f, f, f, ROUNDED(TOWARDZERO, std::fma(a, b, c)))
  SAME("div.rn.f64 %0, %1, %2;", d, d, d, d, a / b)
  SAME("div.rm.f32 %0, %1, %2;", f, f, f, f, ROUNDED(DOWNWARD, a / b))
  NEAR(3e-7, "div.full.f32 %0, %1, %2;", f, f, f, f, a / b)
  NEAR(3e-7, "div.approx.ftz.f32 %0, %1, 3.0;", f, f, f, f, a / 3)
  SAME("rcp.rp.f32 %0, %1;", f, f, f, f, ROUNDED(UPWARD, 1 / a))
  NEAR(3e-7, "rcp.approx.ftz.f32 %0, %1;", f, f, f, f, 1 / flush(a))
  SAME("sqrt.rz.f64 %0, %1;", d, d, d, d, ROUNDED(TOWARDZERO, std::sqrt(a)))
  NEAR(3e-7, "sqrt.approx.f32 %0, %1;", f, f, f, f, std::sqrt(a))
  NEAR(3e-7, "rsqrt.approx.ftz.f32 %0, %1;", f, f, f, f, 1 / std::sqrt(flush(a)))
  NEAR(1e-6, "{ .reg .f32 t; cvt.sat.f32.f32 t, %1; sin.approx.f32 %0, t; }", f, f, f, f, std::sin(unit(a)))
  NEAR(1e-6, "{ .reg .f32 t; cvt.sat.f32.f32 t, %1; cos.approx.f32 %0, t; }", f, f, f, f, std::cos(unit(a)))
  NEAR(1e-6, "lg2.approx.f32 %0, %1;", f, f, f, f, std::log2(a))
  NEAR(1e-6, "ex2.approx.ftz.f32 %0, %1;", f, f, f, f, std::exp2(a))
  NEAR(1e-3, "tanh.approx.f32 %0, %1;", f, f, f, f, std::tanh(a))
  SAME("abs.f64 %0, %1;", d, d, d, d, std::fabs(a))
  SAME("neg.ftz.f32 %0, %1;", f, f, f, f, -flush(a))
  SAME("copysign.f32 %0, %1, %2;", f, f, f, f, std::copysign(b, a))
  SAME("min.f32 %0, %1, %2;", f, f, f, f, least(a, b))
  SAME("max.f64 %0, %1, %2;", d, d, d, d, -least(-a, -b))
  SAME("min.NaN.f32 %0, %1, %2;", f, f, f, f, std::isunordered(a, b) ? NAN : least(a, b))
  SAME("min.xorsign.abs.f32 %0, %1, %2;", f, f, f, f,
       least(std::fabs(a), std::fabs(b)) * (std::signbit(a) != std::signbit(b) ? -1 : 1))
  TEST("testp.finite.f32 p, %1;", f, f, f, std::isfinite(a))
  TEST("testp.infinite.f64 p, %1;", d, d, d, bool(std::isinf(a)))
  TEST("testp.number.f32 p, %1;", f, f, f, a == a)
  TEST("testp.notanumber.f64 p, %1;", d, d, d, a != a)
  TEST("testp.normal.f32 p, %1;", f, f, f, std::isnormal(a) || a == 0)
  TEST("testp.subnormal.f64 p, %1;", d, d, d, std::fpclassify(a) == FP_SUBNORMAL)
  TEST("setp.ne.f32 p, %1, %2;", f, f, f, a < b || a > b)
  TEST("setp.neu.f64 p, %1, %2;", d, d, d, a != b)
  TEST("setp.ltu.f32 p, %1, %2;", f, f, f, !(a >= b))
  TEST("setp.ge.ftz.f32 p, %1, %2;", f, f, f, flush(a) >= flush(b))
  TEST("setp.nan.f32 p, %1, %2;", f, f, f, std::isunordered(a, b))
  TEST("setp.num.f64 q, %3, %3; setp.equ.and.f64 p, %1, %2, q;", d, d, d, !(a < b || a > b) && c == c)
  SAME("set.gt.s32.f32 %0, %1, %2;", r, f, f, f, -(a > b))
  SAME("slct.ftz.u32.f32 %0, %1, %2, %3;", r, r, r, f, flush(c) >= 0 ? a : b)

  SAME("cvt.rni.s32.f32 %0, %1;", r, f, f, f, whole<s32>(std::nearbyint(a), 0))
  SAME("cvt.rzi.u32.f32 %0, %1;", r, f, f, f, whole<u32>(a, 0))
  SAME("cvt.rmi.s64.f64 %0, %1;", l, d, d, d, whole<s64>(std::floor(a), INT64_MIN))
  SAME("cvt.rpi.sat.u8.f32 %0, %1;", r, f, f, f, whole<uint8_t>(std::ceil(a), 0))
  SAME("cvt.rzi.s16.f32 %0, %1;", h, f, f, f, whole<s16>(a, 0))
  SAME("cvt.rmi.f32.f32 %0, %1;", f, f, f, f, std::floor(a))
  SAME("cvt.rn.f32.u64 %0, %1;", f, l, l, l, float(a))
  SAME("cvt.rp.f32.s32 %0, %1;", f, r, r, r, fitted(s32(a), FE_UPWARD, 24, 127))
  SAME("cvt.rz.f64.s64 %0, %1;", d, l, l, l, fitted(s64(a), FE_TOWARDZERO, 53, 1023))
  SAME("cvt.rn.f32.s8 %0, %1;", f, r, r, r, int8_t(a))
  SAME("cvt.ftz.f64.f32 %0, %1;", d, f, f, f, flush(a))
  SAME("cvt.rn.f32.f64 %0, %1;", f, d, d, d, float(a))
  SAME("cvt.rz.f32.f64 %0, %1;", f, d, d, d, fitted(a, FE_TOWARDZERO, 24, 127))
  SAME("cvt.rz.tf32.f32 %0, %1;", r, f, f, f, a != a ? 0x7fffe000 : as<u32>(a) & ~0x1fff)
  SAME("{ .reg .b32 t; cvt.rn.tf32.f32 t, %1; mov.b32 %0, t; }", f, f, f, f, fitted(a, FE_TONEAREST, 11, 127))
  SAME("{ .reg .b32 t; cvt.rna.tf32.f32 t, 0f3F801000; mov.b32 %0, t; }", f, f, f, f, 1 + 0x1p-10)

  SAME(SHORT("f16", ""), f, f, f, f, half(a))
  SAME(SHORT("bf16", ""), f, f, f, f, brain(a))
  SAME(SHORT("f16", "cvt.rm.f16.f32 x, %1;"), f, f, f, f, half(a, FE_DOWNWARD))
  SAME(SHORT("bf16", "cvt.rz.bf16.f32 x, %1;"), f, f, f, f, brain(a, FE_TOWARDZERO))
  SAME(SHORT("f16", "cvt.rn.satfinite.f16.f32 x, %1;"), f, f, f, f, a != a ? a : std::clamp(half(a), -65504.0, 65504.0))
  SAME(SHORT("f16", "cvt.rp.f16.s32 x, %4;"), f, f, f, f, half(s32(d), FE_UPWARD))
  SAME(SHORT("f16", "cvt.rni.f16.f16 x, x;"), f, f, f, f, std::nearbyint(half(a)))
  SAME(SHORT("f16", "add.f16 x, x, y;"), f, f, f, f, half(half(a) + half(b)))
  SAME(SHORT("f16", "mul.rn.sat.f16 x, x, y;"), f, f, f, f, unit(half(half(a) * half(b))))
  SAME(SHORT("bf16", "sub.bf16 x, x, y;"), f, f, f, f, brain(brain(a) - brain(b)))
  SAME(SHORT("f16", "fma.rn.f16 x, x, y, z;"), f, f, f, f, half((long double)half(a) * half(b) + half(c)))
  SAME(SHORT("bf16", "max.bf16 x, x, y; neg.bf16 x, x;"), f, f, f, f, least(-brain(a), -brain(b)))
  SAME(SHORT("f16", "set.lt.f16.f16 x, x, y;"), f, f, f, f, half(a) < half(b))
  NEAR(2e-3, SHORT("f16", "tanh.approx.f16 x, x;"), f, f, f, f, std::tanh(half(a)))
  SAME(PAIRS("add.f16x2 u, u, v;"), f, f, f, f, half(half(b) + half(c)))
  SAME(PAIRS("abs.f16x2 u, u; fma.rn.relu.f16x2 u, u, u, u;"), f, f, f, f, half(half(b) * half(b) + std::fabs(half(b))))
  SAME(PAIRS("cvt.rz.f16x2.f32 u, %1, %2;"), f, f, f, f, half(a, FE_TOWARDZERO))
  SAME(SHORT("bf16", "{ .reg .b32 u; cvt.rn.bf16x2.f32 u, %1, %2; mov.b32 {x, y}, u; }"), f, f, f, f, brain(b))
  SAME(PAIRS("cvt.rn.satfinite.e4m3x2.f32 x, %1, %2; cvt.rn.f16x2.e4m3x2 u, x;"), f, f, f, f,
       a != a ? a : fitted(std::clamp(a, -448.0f, 448.0f), FE_TONEAREST, 4, 8, -6))
  SAME(PAIRS("cvt.rn.satfinite.e5m2x2.f16x2 x, u; cvt.rn.f16x2.e5m2x2 u, x;"), f, f, f, f,
       b != b ? b : fitted(std::clamp(half(b), -57344.0, 57344.0), FE_TONEAREST, 3, 15))
  SAME(PAIRS("{ .reg .pred p, q; setp.gt.f16x2 p|q, u, v; @q mov.b32 u, v; }"), f, f, f, f, half(b) > half(c) ? half(c) : half(b))
}
// clang-format on
