// The intrinsics on two halves or four bytes of a word.
#pragma once

#include "integers.hpp"
#include "warp.hpp"

namespace vkcc::cuda {

template <class T, class Function> unsigned each_part(unsigned a, unsigned b, Function function) {
  unsigned result = 0;
#pragma unroll
  for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(T))
    result |= (function(int(T(a >> shift)), int(T(b >> shift))) & ((1U << 8 * sizeof(T)) - 1))
              << shift;
  return result;
}

template <class T> int clamp_to(int x) {
  return least<int>(greatest<int>(x, detail::lowest<T>()), detail::highest<T>());
}

} // namespace vkcc::cuda

#define VKCC_CUDA_PARTS(name, Part, result)                                                        \
  VKCC_CUDA_FUNCTION unsigned name(unsigned a, unsigned b = 0) {                                   \
    using T = Part;                                                                                \
    return vkcc::cuda::each_part<T>(a, b, [](int x, [[maybe_unused]] int y) { return result; });   \
  }
#define VKCC_CUDA_PACKED(name, sign, result)                                                       \
  VKCC_CUDA_PARTS(__v##name##2, sign short, result) VKCC_CUDA_PARTS(__v##name##4, sign char, result)
#define VKCC_CUDA_PACKED_BOTH(name, result)                                                        \
  VKCC_CUDA_PACKED(name##s, signed, result) VKCC_CUDA_PACKED(name##u, unsigned, result)
#define VKCC_CUDA_PACKED_ORDER(name, symbol)                                                       \
  VKCC_CUDA_PACKED_BOTH(cmp##name, -(x symbol y)) VKCC_CUDA_PACKED_BOTH(set##name, x symbol y)

VKCC_CUDA_PACKED(add, signed, x + y)
VKCC_CUDA_PACKED(sub, signed, x - y)
VKCC_CUDA_PACKED(neg, signed, -x)
VKCC_CUDA_PACKED(abs, signed, abs(x))
VKCC_CUDA_PACKED(addss, signed, vkcc::cuda::clamp_to<T>(x + y))
VKCC_CUDA_PACKED(addus, unsigned, vkcc::cuda::clamp_to<T>(x + y))
VKCC_CUDA_PACKED(subss, signed, vkcc::cuda::clamp_to<T>(x - y))
VKCC_CUDA_PACKED(subus, unsigned, vkcc::cuda::clamp_to<T>(x - y))
VKCC_CUDA_PACKED(negss, signed, vkcc::cuda::clamp_to<T>(-x))
VKCC_CUDA_PACKED(absss, signed, vkcc::cuda::clamp_to<T>(abs(x)))
VKCC_CUDA_PACKED(haddu, unsigned, (x + y) / 2)
VKCC_CUDA_PACKED_BOTH(avg, (x + y + (x + y >= 0)) >> 1)
VKCC_CUDA_PACKED_BOTH(absdiff, abs(x - y))
VKCC_CUDA_PACKED_BOTH(min, min(x, y))
VKCC_CUDA_PACKED_BOTH(max, max(x, y))
VKCC_CUDA_PACKED(cmpeq, signed, -(x == y))
VKCC_CUDA_PACKED(cmpne, signed, -(x != y))
VKCC_CUDA_PACKED(seteq, signed, x == y)
VKCC_CUDA_PACKED(setne, signed, x != y)
VKCC_CUDA_PACKED_ORDER(lt, <)
VKCC_CUDA_PACKED_ORDER(le, <=)
VKCC_CUDA_PACKED_ORDER(gt, >)
VKCC_CUDA_PACKED_ORDER(ge, >=)

#define VKCC_CUDA_PACKED_SUM(suffix, Part)                                                         \
  VKCC_CUDA_FUNCTION unsigned __vsad##suffix(unsigned a, unsigned b) {                             \
    return vkcc::cuda::dot_product<Part, unsigned char>(__vabsdiff##suffix(a, b), 0x01010101, 0);  \
  }
VKCC_CUDA_PACKED_SUM(s2, unsigned short)
VKCC_CUDA_PACKED_SUM(u2, unsigned short)
VKCC_CUDA_PACKED_SUM(s4, unsigned char)
VKCC_CUDA_PACKED_SUM(u4, unsigned char)

#define VKCC_CUDA_DOT_OF_VECTORS(Word, name, A, B)                                                 \
  VKCC_CUDA_FUNCTION Word name(A a, B b, Word sum) {                                               \
    return name(__builtin_bit_cast(Word, a), __builtin_bit_cast(Word, b), sum);                    \
  }
#define VKCC_CUDA_DOT_PRODUCTS(Word, sign, Halves, Bytes)                                          \
  VKCC_CUDA_FUNCTION Word __dp2a_lo(Word a, Word b, Word sum) {                                    \
    return vkcc::cuda::dot_product<sign short, sign char>(a, b, sum);                              \
  }                                                                                                \
  VKCC_CUDA_FUNCTION Word __dp2a_hi(Word a, Word b, Word sum) {                                    \
    return __dp2a_lo(a, b >> 16, sum);                                                             \
  }                                                                                                \
  VKCC_CUDA_DOT_OF_VECTORS(Word, __dp2a_lo, Halves, Bytes)                                         \
  VKCC_CUDA_DOT_OF_VECTORS(Word, __dp2a_hi, Halves, Bytes)                                         \
  VKCC_CUDA_DOT_OF_VECTORS(Word, __dp4a, Bytes, Bytes)
VKCC_CUDA_DOT_PRODUCTS(int, signed, short2, char4)
VKCC_CUDA_DOT_PRODUCTS(unsigned, unsigned, ushort2, uchar4)

inline unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
inline unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
inline unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

/// The position of the `offset`th set bit from `base`, up or down, or all ones.
VKCC_CUDA_FUNCTION unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0)
    return (mask >> base & 1) != 0 ? base : ~0U;
  const unsigned reach = offset > 0 ? mask >> base : __brev(mask) >> (31 - base);
  if (__popc(reach) < abs(offset))
    return ~0U;
  const unsigned distance = vkcc::cuda::nth_lane(reach, abs(offset) - 1);
  return offset > 0 ? base + distance : base - distance;
}
