// Each result needs a denormal operand or is a denormal.
#include <vkcc/kernel.hpp>
#include <vkcc/math.hpp>

#include <cmath>

VKCC_KERNEL VKCC_WORKGROUP(1) void denormals(float tiny, float half, float exponent, float *out) {
  *out++ = tiny + tiny;
  *out++ = tiny * half + tiny;
  *out++ = std::fma(tiny, half, tiny);
  *out++ = std::fma(tiny, 0x1p120F, half);
  *out++ = tiny / half;
  *out++ = std::sqrt(tiny);
  *out++ = std::sin(tiny);
  *out++ = std::exp2(exponent);
  *out++ = vkcc::rsqrt(tiny);
}

/// Each addend is lost by itself, though their sum would not be.
VKCC_KERNEL VKCC_WORKGROUP(1) void ordered(float large, float a, float b, float c, float *out) {
  *out = large + a * a + b * c - large;
}

/// The fmas share one test. The only denormal is the result of the second.
VKCC_KERNEL VKCC_WORKGROUP(1) void chained(float small, float one, float *out) {
  const float square = std::fma(std::fma(small, one, small), small, 0.0F);
  *out = std::fma(std::fma(square, 0x1p120F, 0x1p-19F), one, one);
}
