// What -ffast-math calls in place of the float functions: the driver's instructions.
#include "Pair.h"

using namespace vkcc::device;

extern "C" {

float __vkcc_fast_sinf(float X) { return __vkcc_native_sin(X); }
float __vkcc_fast_cosf(float X) { return __vkcc_native_cos(X); }

float __vkcc_fast_tanf(float X) {
  return __vkcc_native_divide(__vkcc_native_sin(X), __vkcc_native_cos(X));
}

void __vkcc_fast_sincosf(float X, float *Sine, float *Cosine) {
  *Sine = __vkcc_native_sin(X);
  *Cosine = __vkcc_native_cos(X);
}

float __vkcc_fast_exp2f(float X) { return __vkcc_native_exp2(X); }
float __vkcc_fast_expf(float X) { return __vkcc_native_exp2(X * Log2OfE<float>.High); }
float __vkcc_fast_exp10f(float X) { return __vkcc_native_exp2(X * 3.32192809F); }

float __vkcc_fast_log2f(float X) { return __vkcc_native_log2(X); }
float __vkcc_fast_logf(float X) { return __vkcc_native_log2(X) * Ln2<float>.sum(); }
float __vkcc_fast_log10f(float X) { return __vkcc_native_log2(X) * Log10Of2<float>.sum(); }

// Zero and negative bases have powers, which -ffast-math gives no leave to get wrong. With one
// exponent for a whole loop, they cost three instructions in it.
float __vkcc_fast_powf(float X, float Y) {
  float OfZero = Y < 0 ? __builtin_inff() : float(Y == 0);
  uint32_t Sign = floor(0.5F * Y) != 0.5F * Y ? TopSign : 0;
  float Size = X == 0 ? OfZero : __vkcc_native_exp2(Y * __vkcc_native_log2(abs(X)));
  return fromBits<float>(toBits(Size) | (toBits(X) & Sign));
}
}
