// The operations of --float64=emulate.
#include "Routines.h"
#include "SoftFloat.h"

using namespace vkcc::device;

namespace {

using F = Binary64;

constexpr uint64_t One = uint64_t(F::Bias) << F::FractionBits;
constexpr uint64_t Half = One - F::Unit;

int exponent(uint64_t X) { return int(soft::magnitude<F>(X) >> F::FractionBits) - F::Bias; }

/// The bits of X that weigh less than 1, for |X| >= 1.
uint64_t fractionMask(uint64_t X) { return (F::Unit - 1) >> clamp(exponent(X), 0, 63); }

/// Rounds to an integer by adding `Increment` to the bits and clearing those of the fraction. A
/// magnitude below 1 has no integer bits, and becomes 1 if `SmallGoesUp`.
uint64_t roundToInteger(uint64_t X, uint64_t Increment, bool SmallGoesUp) {
  if (exponent(X) < 0)
    return (X & F::Sign) | (SmallGoesUp ? One : 0);
  return (X + (Increment & fractionMask(X))) & ~fractionMask(X);
}

uint64_t roundDirected(uint64_t X, bool AwayFromZero) {
  return roundToInteger(X, AwayFromZero ? ~uint64_t(0) : 0,
                        AwayFromZero && soft::magnitude<F>(X) != 0);
}

bool ordered(uint64_t A, uint64_t B) { return !soft::isNaN<F>(A) && !soft::isNaN<F>(B); }

/// An integer that orders as X does, with both zeros equal.
int64_t rank(uint64_t X) {
  auto Magnitude = int64_t(soft::magnitude<F>(X));
  return X & F::Sign ? -Magnitude : Magnitude;
}

} // namespace

VKCC_OUTLINED uint64_t __vkcc_f64_add(uint64_t A, uint64_t B) { return soft::add<F>(A, B); }
VKCC_OUTLINED uint64_t __vkcc_f64_mul(uint64_t A, uint64_t B) { return soft::multiply<F>(A, B); }
VKCC_OUTLINED uint64_t __vkcc_f64_div(uint64_t A, uint64_t B) { return soft::divide<F>(A, B); }
VKCC_OUTLINED uint64_t __vkcc_f64_sqrt(uint64_t X) { return soft::sqrt<F>(X); }
VKCC_OUTLINED uint64_t __vkcc_f64_fma(uint64_t A, uint64_t B, uint64_t C) {
  return soft::fma<F>(A, B, C);
}

uint64_t __vkcc_f64_floor(uint64_t X) { return roundDirected(X, X & F::Sign); }
uint64_t __vkcc_f64_ceil(uint64_t X) { return roundDirected(X, !(X & F::Sign)); }
uint64_t __vkcc_f64_trunc(uint64_t X) { return roundDirected(X, false); }

uint64_t __vkcc_f64_roundeven(uint64_t X) {
  // In [1, 2) the units bit is implicit, but the exponent's last bit, in its place, is set too.
  bool Odd = X & (fractionMask(X) + 1);
  return roundToInteger(X, (fractionMask(X) >> 1) + Odd, soft::magnitude<F>(X) > Half);
}

bool __vkcc_f64_lt(uint64_t A, uint64_t B) { return ordered(A, B) && rank(A) < rank(B); }
bool __vkcc_f64_le(uint64_t A, uint64_t B) { return ordered(A, B) && rank(A) <= rank(B); }
bool __vkcc_f64_eq(uint64_t A, uint64_t B) {
  return A == B ? !soft::isNaN<F>(A) : soft::magnitude<F>(A | B) == 0;
}

uint64_t __vkcc_f64_from_f32(uint32_t X) { return soft::convert<F, Binary32>(X); }
VKCC_OUTLINED uint32_t __vkcc_f64_to_f32(uint64_t X) { return soft::convert<Binary32, F>(X); }

VKCC_OUTLINED uint64_t __vkcc_f64_from_u64(uint64_t N) {
  int Shift = leadingZeros(N | 1);
  uint64_t Normal = N << Shift;
  return N == 0 ? 0 : soft::round<F>(Normal >> 1 | (Normal & 1), F::Bias + 63 - Shift);
}
