// Division of 64-bit integers.
#include "Native.h"
#include "Routines.h"

using namespace vkcc::device;

namespace {

float toFloat(uint64_t N) { return mad(float(uint32_t(N >> 32)), 0x1p32F, float(uint32_t(N))); }

uint64_t truncate(float X) {
  float High = floor(X * 0x1p-32F);
  return uint64_t(uint32_t(High)) << 32 | uint32_t(mad(High, -0x1p32F, X));
}

/// Each step takes away a float estimate of the remaining quotient that is never too large, and
/// short by less than 2^-18 of it plus 1. Four steps leave at most 1.
VKCC_OUTLINED uint64_t longDivide(uint64_t A, uint64_t B) {
  float Reciprocal = roughReciprocal(toFloat(B)) * (1 - 0x1p-19F);
  uint64_t Quotient = 0;
  auto Step = [&] {
    uint64_t Part = truncate(toFloat(A) * Reciprocal);
    Quotient += Part;
    A -= Part * B;
  };
  Step();
  Step();
  Step();
  Step();
  return Quotient + (A >= B);
}

} // namespace

uint64_t __vkcc_udiv64(uint64_t A, uint64_t B) {
  if ((A | B) >> 32 == 0) [[likely]]
    return uint32_t(A) / uint32_t(B);
  return longDivide(A, B);
}
