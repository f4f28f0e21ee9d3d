// The math library keeps its bounds on any driver that Vulkan allows.
#include "check.hpp"

#include "Device/Complex.h"
#include "Device/Routines.h"
#include "Device/Special.h"

namespace vkcc::device {
namespace {

using accuracy::truncated;

float divide(float x, float y) { return __vkcc_exact_divf(x, y); }
double divide(double x, double y) { return __vkcc_exact_div(x, y); }
float sqrt(float x) { return __vkcc_exact_sqrtf(x); }
double sqrt(double x) { return __vkcc_exact_sqrt(x); }
float fma(float x, float y, float z) { return __vkcc_exact_fmaf(x, y, z); }
double fma(double x, double y, double z) { return __vkcc_exact_fma(x, y, z); }
using device::divide, device::sincos;

template <class T> T sincos(T x, T *cosine) {
  *cosine = sincos(x).Cosine;
  return sincos(x).Sine;
}

template <class T> accuracy::Results<T> parts_of(Complex<T> z) { return {z.Re, z.Im, 0, 0}; }

#define BOTH_TYPES(name)                                                                           \
  TEST(Math, name) {                                                                               \
    model::check<float>(#name, call_##name);                                                       \
    model::check<double>(#name, call_##name);                                                      \
  }
#define APPROXIMATE(name, arity, expression, ...)                                                  \
  ACCURACY_REAL(call_##name, expression) BOTH_TYPES(name)
#define COMPLEX(name, arity, expression, c_expression, ...)                                        \
  ACCURACY_COMPLEX(call_##name, Complex, c_expression) BOTH_TYPES(name)
#define EXACT(name, arity, expression) ACCURACY_REAL(call_##name, expression) BOTH_TYPES(name)
#include "../accuracy/functions.def"

} // namespace
} // namespace vkcc::device
