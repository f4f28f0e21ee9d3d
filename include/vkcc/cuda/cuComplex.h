// Complex numbers as pairs.
#pragma once

#include "cuda_runtime.h"

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

#define VKCC_CUDA_COMPLEX(C, T, f)                                                                 \
  constexpr C make_##C(T real, T imaginary) { return {real, imaginary}; }                          \
  inline T cuCreal##f(C a) { return a.x; }                                                         \
  inline T cuCimag##f(C a) { return a.y; }                                                         \
  inline T cuCabs##f(C a) { return hypot##f(a.x, a.y); }                                           \
  inline C cuConj##f(C a) { return {a.x, -a.y}; }                                                  \
  inline C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; }                                  \
  inline C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; }                                  \
  inline C cuCmul##f(C a, C b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }          \
  inline C cuCfma##f(C a, C b, C c) { return cuCadd##f(cuCmul##f(a, b), c); }                      \
  inline C cuCdiv##f(C a, C b) {                                                                   \
    const T scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                             \
    const C unit{b.x * scale, b.y * scale},                                                        \
        top = cuCmul##f({a.x * scale, a.y * scale}, cuConj##f(unit));                              \
    const T bottom = unit.x * unit.x + unit.y * unit.y;                                            \
    return {top.x / bottom, top.y / bottom};                                                       \
  }
VKCC_CUDA_COMPLEX(cuFloatComplex, float, f)
VKCC_CUDA_COMPLEX(cuDoubleComplex, double, )

constexpr cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {float(a.x), float(a.y)}; }
