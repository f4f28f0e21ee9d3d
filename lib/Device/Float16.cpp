// Conversions of half and bfloat16. Drivers' own may round toward zero and flush denormals.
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

} // namespace

float __vkcc_f16_to_f32(uint32_t X) {
  uint32_t Magnitude = soft::magnitude<Binary16>(X);
  uint32_t Result = (Magnitude << ExtraBits) + BiasDifference;
  if (Magnitude >= Binary16::Infinity)
    Result |= Binary32::Infinity;
  if (Magnitude < Binary16::Unit)
    Result = toBits(float(Magnitude) * 0x1p-24F);
  return fromBits<float>((X & Binary16::Sign) << 16 | Result);
}

uint32_t __vkcc_f16_from_f32(float X) {
  uint32_t Magnitude = soft::magnitude<Binary32>(toBits(X));
  uint32_t Result = min(roundOff(Magnitude - BiasDifference, ExtraBits), Binary16::Infinity);
  // The last bit of a float in [0.5, 1) weighs as much as that of a denormal half.
  if (Magnitude < toBits(0x1p-14F))
    Result = toBits(abs(X) + 0.5F) - toBits(0.5F);
  if (Magnitude > Binary32::Infinity)
    Result = Binary16::NaN;
  return (toBits(X) >> 16 & Binary16::Sign) | Result;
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
