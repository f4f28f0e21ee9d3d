// The 8-bit floats e4m3, e5m2 and e8m0, singly and in twos and fours. They only store and convert.
#pragma once
#pragma GCC system_header
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "detail/float8.hpp"

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

// clang-format off

#define VKCC_CUDA_FLOAT8_RESULT(Format, To)                                                        \
  explicit operator To() const {                                                                   \
    return vkcc::cuda::float8_result<To>(vkcc::cuda::Format::decode(__x));                         \
  }
#define VKCC_CUDA_FLOAT8_BOTH_WAYS(Format, Number)                                                 \
  explicit __nv_fp8_##Format(Number x)                                                             \
      : __x(vkcc::cuda::Format::encode(vkcc::cuda::float8_source(x))) {}                           \
  VKCC_CUDA_FLOAT8_RESULT(Format, Number)
#define VKCC_CUDA_FLOAT8_INTEGERS(Format, size)                                                    \
  VKCC_CUDA_FLOAT8_BOTH_WAYS(Format, size) VKCC_CUDA_FLOAT8_BOTH_WAYS(Format, unsigned size)
#define VKCC_CUDA_FLOAT8_FROM_PAIR(Format, Pair)                                                   \
  explicit __nv_fp8x2_##Format(Pair x) : __x(vkcc::cuda::encode_pair<vkcc::cuda::Format>(x)) {}
#define VKCC_CUDA_FLOAT8_PAIR(Format, Pair)                                                        \
  VKCC_CUDA_FLOAT8_FROM_PAIR(Format, Pair)                                                         \
  explicit operator Pair() const { return vkcc::cuda::decode_pair<vkcc::cuda::Format, Pair>(__x); }

/// The constructors saturate. They round to nearest even, but e8m0's round up.
#define VKCC_CUDA_FLOAT8_TYPES(Format, One, Two, Four)                                             \
  struct One {                                                                                     \
    __nv_fp8_storage_t __x;                                                                        \
    One() = default;                                                                               \
    VKCC_CUDA_FLOAT8_BOTH_WAYS(Format, __half) VKCC_CUDA_FLOAT8_BOTH_WAYS(Format, __nv_bfloat16)   \
    VKCC_CUDA_FLOAT8_BOTH_WAYS(Format, float) VKCC_CUDA_FLOAT8_BOTH_WAYS(Format, double)           \
    VKCC_CUDA_FLOAT8_INTEGERS(Format, short) VKCC_CUDA_FLOAT8_INTEGERS(Format, int)                \
    VKCC_CUDA_FLOAT8_INTEGERS(Format, long) VKCC_CUDA_FLOAT8_INTEGERS(Format, long long)           \
    VKCC_CUDA_FLOAT8_RESULT(Format, char) VKCC_CUDA_FLOAT8_RESULT(Format, signed char)             \
    VKCC_CUDA_FLOAT8_RESULT(Format, unsigned char)                                                 \
    explicit operator bool() const { return !vkcc::cuda::Format::is_zero(__x); }                   \
  };                                                                                               \
  struct Two {                                                                                     \
    __nv_fp8x2_storage_t __x;                                                                      \
    Two() = default;                                                                               \
    VKCC_CUDA_FLOAT8_PAIR(Format, __half2) VKCC_CUDA_FLOAT8_PAIR(Format, __nv_bfloat162)           \
    VKCC_CUDA_FLOAT8_PAIR(Format, float2) VKCC_CUDA_FLOAT8_FROM_PAIR(Format, double2)              \
  };                                                                                               \
  struct Four {                                                                                    \
    __nv_fp8x4_storage_t __x;                                                                      \
    Four() = default;                                                                              \
    explicit Four(__half2 low, __half2 high) : Four(Two(low), Two(high)) {}                        \
    explicit Four(__nv_bfloat162 low, __nv_bfloat162 high) : Four(Two(low), Two(high)) {}          \
    explicit Four(float4 v) : Four(Two(float2{v.x, v.y}), Two(float2{v.z, v.w})) {}                \
    explicit Four(double4 v) : Four(Two(double2{v.x, v.y}), Two(double2{v.z, v.w})) {}             \
    explicit operator float4() const {                                                             \
      const auto at = [this](int byte) { return vkcc::cuda::Format::decode(__x >> 8 * byte); };    \
      return {at(0), at(1), at(2), at(3)};                                                         \
    }                                                                                              \
  private:                                                                                         \
    Four(Two low, Two high) : __x(low.__x | unsigned(high.__x) << 16) {}                           \
  };

VKCC_CUDA_FLOAT8_TYPES(e4m3, __nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3)
VKCC_CUDA_FLOAT8_TYPES(e5m2, __nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2)
VKCC_CUDA_FLOAT8_TYPES(e8m0, __nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0)

/// To e4m3 or e5m2. `Number` is what a `Raw` stands for.
#define VKCC_CUDA_TO_FP8(name, Raw, Raw2, Number)                                                  \
  VKCC_CUDA_FUNCTION __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(                                  \
      Raw x, __nv_saturation_t saturate, __nv_fp8_interpretation_t format) {                       \
    const auto source = vkcc::cuda::float8_source(Number(x));                                      \
    return format == __NV_E4M3 ? vkcc::cuda::e4m3::encode(source, saturate == __NV_SATFINITE)      \
                               : vkcc::cuda::e5m2::encode(source, saturate == __NV_SATFINITE);     \
  }                                                                                                \
  VKCC_CUDA_FUNCTION __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(                             \
      Raw2 x, __nv_saturation_t saturate, __nv_fp8_interpretation_t format) {                      \
    return __nv_cvt_##name##_to_fp8(Raw{x.x}, saturate, format) |                                  \
           __nv_cvt_##name##_to_fp8(Raw{x.y}, saturate, format) << 8;                              \
  }

VKCC_CUDA_TO_FP8(float, float, float2, float)
VKCC_CUDA_TO_FP8(double, double, double2, double)
VKCC_CUDA_TO_FP8(halfraw, __half_raw, __half2_raw, __half)
VKCC_CUDA_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16)

/// CUDA defines only the roundings up and towards zero.
#define VKCC_CUDA_TO_E8M0(name, name2, Raw, Raw2, Number)                                          \
  VKCC_CUDA_FUNCTION __nv_fp8_storage_t __nv_cvt_##name##_to_e8m0(                                 \
      Raw x, __nv_saturation_t saturate, cudaRoundMode rounding) {                                 \
    return vkcc::cuda::e8m0::encode(vkcc::cuda::float8_source(Number(x)),                          \
                                    saturate == __NV_SATFINITE, rounding == cudaRoundPosInf);      \
  }                                                                                                \
  VKCC_CUDA_FUNCTION __nv_fp8x2_storage_t __nv_cvt_##name2##_to_e8m0x2(                            \
      Raw2 x, __nv_saturation_t saturate, cudaRoundMode rounding) {                                \
    return __nv_cvt_##name##_to_e8m0(Raw{x.x}, saturate, rounding) |                               \
           __nv_cvt_##name##_to_e8m0(Raw{x.y}, saturate, rounding) << 8;                           \
  }

VKCC_CUDA_TO_E8M0(float, float2, float, float2, float)
VKCC_CUDA_TO_E8M0(double, double2, double, double2, double)
VKCC_CUDA_TO_E8M0(bfloat16raw, bfloat162raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16)

// clang-format on

VKCC_CUDA_FUNCTION __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                      __nv_fp8_interpretation_t format) {
  return vkcc::cuda::float8_result<__half>(format == __NV_E4M3 ? vkcc::cuda::e4m3::decode(x)
                                                               : vkcc::cuda::e5m2::decode(x));
}
VKCC_CUDA_FUNCTION __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x,
                                                          __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8_to_halfraw(x & 0xff, format).x, __nv_cvt_fp8_to_halfraw(x >> 8, format).x};
}
VKCC_CUDA_FUNCTION __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return vkcc::cuda::float8_result<__nv_bfloat16>(vkcc::cuda::e8m0::decode(x));
}
VKCC_CUDA_FUNCTION __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x) {
  return {__nv_cvt_e8m0_to_bf16raw(x & 0xff).x, __nv_cvt_e8m0_to_bf16raw(x >> 8).x};
}
