// RUN: vkcc-nvcc -arch=sm_90 --vkcc-verify-each %s -o %t && %t > %t.out
// RUN: diff %S/Inputs/cuda/integers.txt %t.out
// RUN: %if swiftshader %{ %swiftshader %t %}
#include "Inputs/cases.h"

#include <algorithm>

using s128 = __int128;
using u128 = unsigned __int128;

template <class T> T bit(T x, unsigned index) { return x >> index & 1; }
template <class Bit> u64 by_bits(int width, Bit each) {
  u64 result = 0;
  for (int i = 0; i < width; ++i)
    result |= u64(each(i) & 1) << i;
  return result;
}
s32 clamp(s64 x) { return std::clamp<s64>(x, INT32_MIN, INT32_MAX); }
s64 signed24(u32 x) { return s32(x << 8) >> 8; }
u64 extract(u64 a, u64 pos, u64 len, unsigned top, bool is_signed) {
  const u64 sign = is_signed && len != 0 && bit(a, std::min<u64>(pos + len - 1, top));
  return by_bits(top + 1,
                 [&](u32 i) { return i < len && pos + i <= top ? bit(a, pos + i) : sign; });
}
u64 insert(u64 a, u64 b, u64 pos, u64 len) {
  return by_bits(64,
                 [&](u32 i) { return i >= pos && i < pos + len ? bit(a, i - pos) : bit(b, i); });
}
u32 highest(u64 a) { return a ? 63 - __builtin_clzll(a) : ~0U; }
u32 bytes(u32 a, u32 b, u32 selectors) {
  return by_bits(32, [&](int i) {
    const u32 selector = selectors >> i / 8 * 4;
    return bit(u64(b) << 32 | a, selector % 8 * 8 + (selector & 8 ? 7 : i % 8));
  });
}
/// `source` gives the byte for each place and selector.
template <class Source> u32 in_mode(u32 a, u32 b, u32 c, Source source) {
  u32 selectors = 0;
  for (int place = 0; place < 4; ++place)
    selectors |= (source(place, int(c % 4)) & 7) << 4 * place;
  return bytes(a, b, selectors);
}
u32 table(u32 a, u32 b, u32 c, u32 rows) {
  return by_bits(32, [&](int i) { return bit(rows, 4 * bit(a, i) + 2 * bit(b, i) + bit(c, i)); });
}
template <class A, class B> u32 dot(u32 a, u32 b, u32 sum) {
  for (unsigned i = 0; i < 4 / sizeof(A); ++i)
    sum += A(a >> 8 * sizeof(A) * i) * B(b >> 8 * i);
  return sum;
}
template <class T> u32 distances(u32 a, u32 b, u32 sum) {
  for (unsigned i = 0; i < 32; i += 8 * sizeof(T))
    sum += std::abs(T(a >> i) - T(b >> i));
  return sum;
}

// clang-format off
__host__ __device__ void cases(const Operands &in, Results out) {
  SAME("add.s32 %0, %1, %2;", r, r, r, r, a + b)
  SAME("add.u16 %0, %1, %2;", h, h, h, h, a + b)
  SAME("sub.s64 %0, %1, -7;", l, l, l, l, a + 7)
  SAME("add.sat.s32 %0, %1, %2;", r, r, r, r, clamp(s64(s32(a)) + s32(b)))
  SAME("sub.sat.s32 %0, %1, %2;", r, r, r, r, clamp(s64(s32(a)) - s32(b)))
  SAME("add.u16x2 %0, %1, %2;", r, r, r, r, u16(a + b) | ((a >> 16) + (b >> 16)) << 16)
  SAME("{ .reg .u32 t; add.cc.u32 t, %1, %2; addc.cc.u32 t, %3, %4; addc.u32 %0, t, t; }", r, r, r, r,
       2 * (c + d + (a + b < a)) + ((u64(c) + d + (a + b < a)) >> 32))
  SAME("{ .reg .u64 t; sub.cc.u64 t, %1, %2; subc.cc.u64 t, %3, %1; subc.u64 %0, t, 0; }", l, l, l, l,
       c - a - (a < b) - (s128(c) - a - (a < b) < 0))
  SAME("{ .reg .u32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, %4; }", r, r, r, r,
       ((u64(a) * b + c) >> 32) + d)
  SAME("{ .reg .u64 t; mad.hi.cc.u64 t, %1, %2, %3; madc.lo.u64 %0, %1, %2, t; }", l, l, l, l,
       a * b + ((u128(a) * b >> 64) + c) + (((u128(a) * b >> 64) + c) >> 64))
  SAME("mul.lo.s16 %0, %1, %2;", h, h, h, h, u32(a) * b)
  SAME("mul.hi.s16 %0, %1, %2;", h, h, h, h, s16(a) * s16(b) >> 16)
  SAME("mul.hi.u32 %0, %1, %2;", r, r, r, r, u64(a) * b >> 32)
  SAME("mul.hi.s64 %0, %1, %2;", l, l, l, l, s128(s64(a)) * s64(b) >> 64)
  SAME("mul.wide.s32 %0, %1, %2;", l, r, r, r, s64(s32(a)) * s32(b))
  SAME("mul.wide.u16 %0, %1, %2;", r, h, h, h, u32(a) * b)
  SAME("mad.wide.u32 %0, %1, %2, %3;", l, r, r, l, u64(a) * b + c)
  SAME("mad.lo.s32 %0, %1, %2, %3;", r, r, r, r, a * b + c)
  SAME("mad.hi.sat.s32 %0, %1, %2, %3;", r, r, r, r, clamp((s64(s32(a)) * s32(b) >> 32) + s32(c)))
  SAME("mul24.lo.s32 %0, %1, %2;", r, r, r, r, signed24(a) * signed24(b))
  SAME("mul24.hi.s32 %0, %1, %2;", r, r, r, r, signed24(a) * signed24(b) >> 16)
  SAME("mad24.lo.u32 %0, %1, %2, %3;", r, r, r, r, (a & 0xffffff) * (b & 0xffffff) + c)
  SAME("mad24.hi.u32 %0, %1, %2, %3;", r, r, r, r, (u64(a & 0xffffff) * (b & 0xffffff) >> 16) + c)
  SAME("mad24.hi.sat.s32 %0, %1, %2, %3;", r, r, r, r, clamp((signed24(a) * signed24(b) >> 16) + s32(c)))
  SAME("sad.s32 %0, %1, %2, %3;", r, r, r, r, c + std::abs(s64(s32(a)) - s32(b)))
  SAME("{ .reg .b32 t; or.b32 t, %2, 1; div.s32 %0, %1, t; }", r, r, r, r, s64(s32(a)) / s32(b | 1))
  SAME("{ .reg .b64 t; or.b64 t, %2, 2; rem.u64 %0, %1, t; }", l, l, l, l, a % (b | 2))
  SAME("abs.s32 %0, %1;", r, r, r, r, std::abs(s64(s32(a))))
  SAME("neg.s64 %0, %1;", l, l, l, l, -a)
  SAME("min.u32 %0, %1, %2;", r, r, r, r, std::min(a, b))
  SAME("max.s64 %0, %1, %2;", l, l, l, l, std::max<s64>(a, b))
  SAME("min.relu.s32 %0, %1, %2;", r, r, r, r, std::max(std::min<s32>(a, b), 0))
  SAME("max.s16x2 %0, %1, %2;", r, r, r, r, u16(std::max<s16>(a, b)) | u32(std::max<s16>(a >> 16, b >> 16)) << 16)
  SAME("dp4a.s32.u32 %0, %1, %2, %3;", r, r, r, r, dot<int8_t, uint8_t>(a, b, c))
  SAME("dp2a.lo.u32.s32 %0, %1, %2, %3;", r, r, r, r, dot<u16, int8_t>(a, b, c))
  SAME("dp2a.hi.s32.s32 %0, %1, %2, %3;", r, r, r, r, dot<s16, int8_t>(a, b >> 16, c))
  SAME("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;", r, r, r, r, distances<uint8_t>(a, b, c))
  SAME("vabsdiff2.u32.u32.u32.add %0, %1, %2, %3;", r, r, r, r, distances<u16>(a, b, c))

  SAME("and.b16 %0, %1, %2;", h, h, h, h, a & b)
  SAME("xor.b64 %0, %1, 0xF0F0F0F0F0U;", l, l, l, l, a ^ 0xF0F0F0F0F0)
  SAME("not.b32 %0, %1;", r, r, r, r, ~a)
  SAME("cnot.b32 %0, %1;", r, r, r, r, !a)
  SAME("lop3.b32 %0, %1, %2, %3, 0x96;", r, r, r, r, a ^ b ^ c)
  SAME("lop3.b32 %0, %1, %2, %3, (0xF0 & 0xCC) | (~0xAA & 255);", r, r, r, r, (a & b) | ~c)
  SAME("lop3.b32 %0, %1, %2, %3, 0x1b;", r, r, r, r, table(a, b, c, 0x1b))
  SAME("lop3.b32 %0, %1, %2, %3, 0x80;", r, r, r, r, a & b & c)
  SAME("shl.b32 %0, %1, %2;", r, r, r, r, b < 32 ? a << b : 0)
  SAME("shl.b16 %0, %1, %2;", h, h, r, r, b < 16 ? a << b : 0)
  SAME("shr.b64 %0, %1, %2;", l, l, r, r, b < 64 ? a >> b : 0)
  SAME("shr.s32 %0, %1, %2;", r, r, r, r, s32(a) >> std::min(b, 31U))
  SAME("shf.l.wrap.b32 %0, %1, %2, %3;", r, r, r, r, (u64(b) << 32 | a) << c % 32 >> 32)
  SAME("shf.r.wrap.b32 %0, %1, %2, %3;", r, r, r, r, (u64(b) << 32 | a) >> c % 32)
  SAME("shf.l.clamp.b32 %0, %1, %2, %3;", r, r, r, r, (u64(b) << 32 | a) << std::min(c, 32U) >> 32)
  SAME("shf.r.clamp.b32 %0, %1, %2, %3;", r, r, r, r, (u64(b) << 32 | a) >> std::min(c, 32U))
  SAME("popc.b64 %0, %1;", r, l, l, l, __builtin_popcountll(a))
  SAME("clz.b32 %0, %1;", r, r, r, r, 31 - highest(a))
  SAME("brev.b64 %0, %1;", l, l, l, l, by_bits(64, [&](int i) { return bit(a, 63 - i); }))
  SAME("bfind.u32 %0, %1;", r, r, r, r, highest(a))
  SAME("bfind.s64 %0, %1;", r, l, l, l, highest(s64(a) < 0 ? ~a : a))
  SAME("bfind.shiftamt.u32 %0, %1;", r, r, r, r, a ? __builtin_clz(a) : ~0U)
  SAME("fns.b32 %0, %1, 0, 2;", r, r, r, r, a & (a - 1) ? __builtin_ctz(a & (a - 1)) : ~0U)
  SAME("bfe.u32 %0, %1, %2, %3;", r, r, r, r, extract(a, b & 255, c & 255, 31, false))
  SAME("bfe.s32 %0, %1, %2, %3;", r, r, r, r, extract(a, b & 255, c & 255, 31, true))
  SAME("bfe.s64 %0, %1, %2, %3;", l, l, r, r, extract(a, b, c, 63, true))
  SAME("bfi.b32 %0, %1, %2, %3, %4;", r, r, r, r, insert(a, b, c & 255, d & 255))
  SAME("bfi.b64 %0, %1, %2, %3, %4;", l, l, l, r, insert(a, b, c, d))
  SAME("bmsk.clamp.b32 %0, %1, %2;", r, r, r, r, insert(-1, 0, std::min(a, 32U), std::min(b, 32U)))
  SAME("bmsk.wrap.b32 %0, %1, %2;", r, r, r, r, insert(-1, 0, a % 32, b % 32))
  SAME("szext.clamp.s32 %0, %1, %2;", r, r, r, r, b < 32 ? extract(a, 0, b, 31, true) : a)
  SAME("szext.wrap.u32 %0, %1, %2;", r, r, r, r, a & ~(~0U << b % 32))
  SAME("prmt.b32 %0, %1, %2, %3;", r, r, r, r, bytes(a, b, c))
  SAME("prmt.b32.f4e %0, %1, %2, %3;", r, r, r, r, in_mode(a, b, c, [](int i, int s) { return s + i; }))
  SAME("prmt.b32.b4e %0, %1, %2, %3;", r, r, r, r, in_mode(a, b, c, [](int i, int s) { return s - i; }))
  SAME("prmt.b32.rc8 %0, %1, %2, %3;", r, r, r, r, in_mode(a, b, c, [](int, int s) { return s; }))
  SAME("prmt.b32.ecl %0, %1, %2, %3;", r, r, r, r, in_mode(a, b, c, [](int i, int s) { return std::max(i, s); }))
  SAME("prmt.b32.ecr %0, %1, %2, %3;", r, r, r, r, in_mode(a, b, c, [](int i, int s) { return std::min(i, s); }))
  SAME("prmt.b32.rc16 %0, %1, %2, %3;", r, r, r, r, in_mode(a, b, c, [](int i, int s) { return s % 2 * 2 + i % 2; }))

  TEST("setp.lt.s16 p, %1, %2;", h, h, h, s16(a) < s16(b))
  TEST("setp.hs.u64 p, %1, %2;", l, l, l, a >= b)
  TEST("setp.ne.b32 q|p, %1, %2;", r, r, r, a == b)
  TEST("setp.gt.s32 q, %3, 0; setp.le.xor.s32 p, %1, %2, !q;", r, r, r, (s32(a) <= s32(b)) != (s32(c) <= 0))
  TEST("setp.eq.u32 p, %1, 0; setp.lo.u32 q, %2, 9; not.pred q, q; or.pred p, p, q;", r, r, r, a == 0 || b >= 9)
  SAME("set.ge.u32.s32 %0, %1, %2;", r, r, r, r, s32(a) >= s32(b) ? ~0U : 0)
  SAME("set.ls.f32.u64 %0, %1, %2;", f, l, l, l, a <= b)
  SAME("slct.b64.s32 %0, %1, %2, %3;", l, l, l, r, s32(c) >= 0 ? a : b)
  SAME("cvt.s64.s16 %0, %1;", l, h, h, h, s16(a))
  SAME("cvt.u64.u32 %0, %1;", l, r, r, r, a)
  SAME("cvt.s32.s8 %0, %1;", r, r, r, r, int8_t(a))
  SAME("cvt.sat.u8.s32 %0, %1;", r, r, r, r, std::clamp<s32>(a, 0, 255))
  SAME("cvt.sat.s16.u64 %0, %1;", h, l, l, l, std::min<u64>(a, 32767))
  SAME("cvt.pack.sat.s16.s32 %0, %1, %2;", r, r, r, r,
       u32(std::clamp<s32>(a, -32768, 32767)) << 16 | u16(std::clamp<s32>(b, -32768, 32767)))
  SAME("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;", r, r, r, r,
       c << 16 | std::clamp<s32>(a, 0, 255) << 8 | std::clamp<s32>(b, 0, 255))

  SAME("mov.b64 %0, {%1, %2};", l, r, r, r, u64(b) << 32 | a)
  SAME("mov.b64 {_, %0}, %1;", r, l, l, l, a >> 32)
  SAME("{ .reg .b16 h<4>; mov.b64 {h0, h1, h2, h3}, %1; mov.b32 %0, {h3, h1}; }", r, l, l, l, (a & 0xffff0000) | a >> 48)
  SAME("{ .reg .pred p; mov.u32 %0, 7; setp.lt.u32 p, %1, %2; @!p mov.u32 %0, 010; }", r, r, r, r, a < b ? 7 : 8)
  SAME("{ .reg .b32 t; mov.b32 t, %1; { .reg .b32 t; /* hides */ mov.b32 t, 0b11; } // it\n mov.b32 %0, t; }", r, r, r, r, a)
  SAME("{ .reg .pred p; .reg .u32 n, sum; and.b32 n, %1, 15; mov.u32 sum, 0;\n"
       "AGAIN: setp.eq.u32 p, n, 0; @p bra DONE; add.u32 sum, sum, n; sub.u32 n, n, 1; bra.uni AGAIN;\n"
       "DONE: mov.u32 %0, sum; }", r, r, r, r, a % 16 * (a % 16 + 1) / 2)
}
// clang-format on
