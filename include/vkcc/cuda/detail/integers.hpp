// Bit and integer intrinsics.
#pragma once

#include "math.hpp"

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
inline int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
inline unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

VKCC_CUDA_FUNCTION int __mulhi(int x, int y) { return vkcc::mul_hi(x, y); }
VKCC_CUDA_FUNCTION unsigned __umulhi(unsigned x, unsigned y) { return vkcc::mul_hi(x, y); }
VKCC_CUDA_FUNCTION long long __mul64hi(long long x, long long y) { return vkcc::mul_hi(x, y); }
VKCC_CUDA_FUNCTION unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return vkcc::mul_hi(x, y);
}
inline int __mul24(int x, int y) { return unsigned(x << 8 >> 8) * unsigned(y << 8 >> 8); }
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }

inline unsigned __sad(int x, int y, unsigned z) {
  return z + (x < y ? unsigned(y) - x : unsigned(x) - y);
}
inline unsigned __usad(unsigned x, unsigned y, unsigned z) { return z + (x < y ? y - x : x - y); }
inline int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
inline int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
inline unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
inline unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshl(high, low, shift);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshr(high, low, shift);
}
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
  unsigned result = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i, selectors >>= 4)
    result |= ((selectors & 4 ? y : x) >> (selectors & 3) * 8 & 0xff) << i * 8;
  return result;
}

namespace vkcc::cuda {

/// `sum` plus the products of the `A`s in `a` with as many `B`s from the low end of `b`.
template <class A, class B> unsigned dot_product(unsigned a, unsigned b, unsigned sum) {
#ifdef VKCC_DETAIL_DEVICE
  if constexpr (sizeof(A) == 1 && A(-1) < 0)
    return sum + (B(-1) < 0 ? __vkcc_dot_signed(a, b) : __vkcc_dot_mixed(a, b));
  if constexpr (sizeof(A) == 1 && A(-1) > 0)
    return sum + (B(-1) < 0 ? __vkcc_dot_mixed(b, a) : __vkcc_dot_unsigned(a, b));
#endif
#pragma unroll
  for (unsigned i = 0; i < 4 / sizeof(A); ++i)
    sum += A(a >> i * 8 * sizeof(A)) * B(b >> i * 8);
  return sum;
}

} // namespace vkcc::cuda

VKCC_CUDA_FUNCTION int __dp4a(int a, int b, int sum) {
  return vkcc::cuda::dot_product<signed char, signed char>(a, b, sum);
}
VKCC_CUDA_FUNCTION unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
  return vkcc::cuda::dot_product<unsigned char, unsigned char>(a, b, sum);
}
