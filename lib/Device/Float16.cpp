// Conversions of half and bfloat16, and arithmetic on half. Drivers' own may round toward zero and
// flush denormals. Where a probe shows that they do not, the runtime puts them in the place of the
// calls; see runtime/module/native_routines.hpp.
#include "Routines.h"
#include "SoftFloat.h"

using namespace vkcc::device;

namespace {

constexpr int ExtraBits = Binary32::FractionBits - Binary16::FractionBits;
constexpr uint32_t BiasDifference = (Binary32::Bias - Binary16::Bias) * Binary32::Unit;

/// Bits >> Count, rounded to nearest even.
uint32_t roundOff(uint32_t Bits, int Count) {
  return (Bits + (1U << (Count - 1)) - 1 + (Bits >> Count & 1)) >> Count;
}

template <class Operation, class... Words> uint32_t onPairs(Operation Compute, Words... Pairs) {
  return __vkcc_f16_from_f32(Compute(__vkcc_f16_to_f32(Pairs & 0xffff)...)) |
         __vkcc_f16_from_f32(Compute(__vkcc_f16_to_f32(Pairs >> 16)...)) << 16;
}

/// The product is exact. An inexact sum is made odd, so that it cannot be taken for a tie.
float fmaToOdd(float A, float B, float C) {
  float Product = A * B, Sum = Product + C, Part = Sum - Product;
  float Error = (Product - (Sum - Part)) + (C - Part);
  if (toBits(Sum) % 2 != 0 || !(abs(Error) > 0))
    return Sum;
  return fromBits<float>(toBits(Sum) + ((Error < 0) == (Sum < 0) ? 1 : -1));
}

} // namespace

VKCC_OUTLINED float __vkcc_f16_to_f32(uint32_t X) {
  uint32_t Magnitude = soft::magnitude<Binary16>(X);
  uint32_t Result = (Magnitude << ExtraBits) + BiasDifference;
  if (Magnitude >= Binary16::Infinity)
    Result |= Binary32::Infinity;
  if (Magnitude < Binary16::Unit)
    Result = toBits(float(Magnitude) * 0x1p-24F);
  return fromBits<float>((X & Binary16::Sign) << 16 | Result);
}

VKCC_OUTLINED uint32_t __vkcc_f16_from_f32(float X) {
  uint32_t Magnitude = soft::magnitude<Binary32>(toBits(X));
  uint32_t Result = min(roundOff(Magnitude - BiasDifference, ExtraBits), Binary16::Infinity);
  // The last bit of a float in [0.5, 1) weighs as much as that of a denormal half.
  if (Magnitude < toBits(0x1p-14F))
    Result = toBits(abs(X) + 0.5F) - toBits(0.5F);
  if (Magnitude > Binary32::Infinity)
    Result = Binary16::NaN;
  return (toBits(X) >> 16 & Binary16::Sign) | Result;
}

VKCC_OUTLINED uint32_t __vkcc_f16x2_add(uint32_t A, uint32_t B) {
  return onPairs([](float X, float Y) { return X + Y; }, A, B);
}

VKCC_OUTLINED uint32_t __vkcc_f16x2_mul(uint32_t A, uint32_t B) {
  return onPairs([](float X, float Y) { return X * Y; }, A, B);
}

VKCC_OUTLINED uint32_t __vkcc_f16x2_fma(uint32_t A, uint32_t B, uint32_t C) {
  return onPairs(fmaToOdd, A, B, C);
}

uint32_t __vkcc_bf16_from_f32(float X) {
  uint32_t Bits = toBits(X);
  return soft::isNaN<Binary32>(Bits) ? Bits >> 16 | BFloat16::NaN : roundOff(Bits, 16);
}

VKCC_OUTLINED uint32_t __vkcc_f16_from_f64(uint64_t X) {
  return soft::convert<Binary16, Binary64>(X);
}

VKCC_OUTLINED uint32_t __vkcc_bf16_from_f64(uint64_t X) {
  return soft::convert<BFloat16, Binary64>(X);
}
