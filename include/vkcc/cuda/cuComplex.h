/* Complex numbers as pairs. */
#pragma once

#include "vector_types.h"

#include <math.h>

/* NOLINTBEGIN: the names are CUDA's. */
typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#ifdef __cplusplus
#define VKCC_CUDA_MAKER constexpr
#else
#define VKCC_CUDA_MAKER VKCC_CUDA_INLINE
#endif

#define VKCC_CUDA_COMPLEX(C, T, f)                                                                 \
  VKCC_CUDA_MAKER C make_##C(T real, T imaginary) { return make_##T##2(real, imaginary); }         \
  VKCC_CUDA_INLINE T cuCreal##f(C a) { return a.x; }                                               \
  VKCC_CUDA_INLINE T cuCimag##f(C a) { return a.y; }                                               \
  VKCC_CUDA_INLINE T cuCabs##f(C a) { return hypot##f(a.x, a.y); }                                 \
  VKCC_CUDA_INLINE C cuConj##f(C a) { return make_##C(a.x, -a.y); }                                \
  VKCC_CUDA_INLINE C cuCadd##f(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); }                \
  VKCC_CUDA_INLINE C cuCsub##f(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); }                \
  VKCC_CUDA_INLINE C cuCmul##f(C a, C b) {                                                         \
    return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                                 \
  }                                                                                                \
  VKCC_CUDA_INLINE C cuCfma##f(C a, C b, C c) { return cuCadd##f(cuCmul##f(a, b), c); }            \
  VKCC_CUDA_INLINE C cuCdiv##f(C a, C b) {                                                         \
    const T scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                             \
    const C unit = make_##C(b.x * scale, b.y * scale);                                             \
    const C top = cuCmul##f(make_##C(a.x * scale, a.y * scale), cuConj##f(unit));                  \
    const T bottom = unit.x * unit.x + unit.y * unit.y;                                            \
    return make_##C(top.x / bottom, top.y / bottom);                                               \
  }
VKCC_CUDA_COMPLEX(cuFloatComplex, float, f)
VKCC_CUDA_COMPLEX(cuDoubleComplex, double, )

VKCC_CUDA_MAKER cuComplex make_cuComplex(float real, float imaginary) {
  return make_float2(real, imaginary);
}
VKCC_CUDA_INLINE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) {
  return make_double2(a.x, a.y);
}
VKCC_CUDA_INLINE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return make_float2((float)a.x, (float)a.y);
}
/* NOLINTEND */
