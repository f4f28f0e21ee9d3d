// IEEE 754 arithmetic on bit patterns: round to nearest even, with denormals. F is a Format.
//
// Drivers inline every call, CPU drivers run both sides of most branches, and lavapipe 22.3 counts
// every loop against one budget. So this code is short and has no loops.
#pragma once

#include "Native.h"
#include "Wide.h"

namespace vkcc::device::soft {

template <class F> using Word = typename F::Word;

template <class F> Word<F> magnitude(Word<F> X) { return X & (F::Sign - 1); }
template <class F> bool isNaN(Word<F> X) { return magnitude<F>(X) > F::Infinity; }

/// A finite magnitude other than zero: Significand * 2^(Exponent - Bias - FractionBits), with
/// the leading one at F::Unit.
template <class F> struct Unpacked {
  Word<F> Significand;
  int Exponent;
};

template <class F> Unpacked<F> unpack(Word<F> Magnitude) {
  int Shift = max(leadingZeros(Magnitude | 1) - (F::WordBits - 1 - F::FractionBits), 0);
  Word<F> Normal = Magnitude << Shift;
  return {(Normal & (F::Unit - 1)) | F::Unit, int(Normal >> F::FractionBits) - Shift};
}

/// The bits that `round` takes below the last bit of the result.
template <class F> inline constexpr int GuardBits = F::WordBits - 2 - F::FractionBits;

/// The magnitude nearest to a significand whose leading one is the word's second bit from the top,
/// and whose last bit is set if anything was cut off.
template <class F> Word<F> round(Word<F> Significand, int Exponent) {
  constexpr int Guard = GuardBits<F>;
  Significand = shiftRightSticky(Significand, max(1 - Exponent, 0));
  Significand += (Word<F>(1) << (Guard - 1)) - 1 + (Significand >> Guard & 1);
  // The leading one, and a carry out of it, add to the exponent field.
  Word<F> Result = (Word<F>(max(Exponent - 1, 0)) << F::FractionBits) + (Significand >> Guard);
  return Exponent > 2 * F::Bias ? F::Infinity : Result;
}

/// As `round`, for a significand that is not zero and may have more leading zeros.
template <class F> Word<F> normalizeAndRound(Word<F> Significand, int Exponent) {
  int Shift = leadingZeros(Significand | 1) - 1;
  return round<F>(Significand << Shift, Exponent - Shift);
}

template <class To, class From> Word<To> convert(Word<From> X) {
  Word<To> Sign = X & From::Sign ? To::Sign : 0;
  Word<From> Magnitude = magnitude<From>(X);
  auto [Significand, Exponent] = unpack<From>(Magnitude);
  Exponent += To::Bias - From::Bias;
  Word<To> Result;
  if constexpr (To::FractionBits > From::FractionBits) {
    Result = (Word<To>(Exponent - 1) << To::FractionBits) +
             (Word<To>(Significand) << (To::FractionBits - From::FractionBits));
  } else {
    Word<From> Aligned = Significand << GuardBits<From>;
    Result =
        round<To>(Word<To>(shiftRightSticky(Aligned, From::WordBits - To::WordBits)), Exponent);
  }
  if (Magnitude >= From::Infinity)
    Result = Magnitude == From::Infinity ? To::Infinity : To::NaN;
  return Sign | (Magnitude == 0 ? 0 : Result);
}

template <class F> Word<F> add(Word<F> A, Word<F> B) {
  bool Subtract = (A ^ B) & F::Sign;
  bool Swap = magnitude<F>(A) < magnitude<F>(B);
  Word<F> Sign = (Swap ? B : A) & F::Sign;
  Word<F> Large = magnitude<F>(Swap ? B : A), Small = magnitude<F>(Swap ? A : B);

  // Denormals stay as they are, with the exponent of the least normal number.
  auto ExponentOf = [](Word<F> X) { return max(int(X >> F::FractionBits), 1); };
  auto SignificandOf = [&](Word<F> X) {
    return (X - (Word<F>(ExponentOf(X) - 1) << F::FractionBits)) << (GuardBits<F> - 1);
  };
  Word<F> Aligned = shiftRightSticky(SignificandOf(Small), ExponentOf(Large) - ExponentOf(Small));
  Word<F> Sum = SignificandOf(Large) + (Subtract ? -Aligned : Aligned);
  Word<F> Result = Sign | normalizeAndRound<F>(Sum, ExponentOf(Large) + 1);

  if (Sum == 0)
    Result = Subtract ? 0 : Sign;
  if (Large >= F::Infinity)
    Result = Large > F::Infinity || (Subtract && Small == Large) ? F::NaN : Sign | F::Infinity;
  return Result;
}

/// Whether a product of two magnitudes is zero, infinite or NaN, and which.
template <class F> struct SpecialProduct {
  bool Applies;
  Word<F> Magnitude;

  SpecialProduct(Word<F> A, Word<F> B) {
    bool Zero = A == 0 || B == 0;
    Word<F> Large = max(A, B);
    Applies = Zero || Large >= F::Infinity;
    Magnitude = Large < F::Infinity ? 0 : Large > F::Infinity || Zero ? F::NaN : F::Infinity;
  }
};

template <class F> Word<F> multiply(Word<F> A, Word<F> B) {
  Unpacked<F> X = unpack<F>(magnitude<F>(A)), Y = unpack<F>(magnitude<F>(B));
  auto Product = multiplyWide(X.Significand << GuardBits<F>, Y.Significand << (GuardBits<F> + 1));
  Word<F> Top = Product.High | (Product.Low != 0);
  bool Carried = Top >> (F::WordBits - 2);
  Word<F> Result = round<F>(Carried ? Top : Top << 1, X.Exponent + Y.Exponent - F::Bias + Carried);
  SpecialProduct<F> Special(magnitude<F>(A), magnitude<F>(B));
  return ((A ^ B) & F::Sign) | (Special.Applies ? Special.Magnitude : Result);
}

template <class F> Word<F> fma(Word<F> A, Word<F> B, Word<F> C) {
  using W = Word<F>;
  Unpacked<F> X = unpack<F>(magnitude<F>(A)), Y = unpack<F>(magnitude<F>(B));
  Unpacked<F> Z = unpack<F>(magnitude<F>(C));
  W ProductSign = (A ^ B) & F::Sign;
  bool Subtract = ProductSign != (C & F::Sign), NoAddend = magnitude<F>(C) == 0;

  // In both terms, the fourth bit from the top has the weight that the exponent names. Enough zeros
  // follow each that a term loses bits only if it is too small to cancel the other.
  Wide<W> Product = multiplyWide(X.Significand << GuardBits<F>, Y.Significand << GuardBits<F>);
  Wide<W> Addend{NoAddend ? 0 : Z.Significand << (GuardBits<F> - 2), 0};
  int ProductExponent = X.Exponent + Y.Exponent - F::Bias;
  int Distance = NoAddend ? 0 : ProductExponent - Z.Exponent;
  bool AddendLeads = Distance < 0;
  Wide<W> Aligned =
      shiftRightSticky(select(AddendLeads, Product, Addend), max(Distance, -Distance));
  Wide<W> Sum = select(AddendLeads, Addend, Product) + select(Subtract, -Aligned, Aligned);

  bool Negative = Sum.High & F::Sign;
  W Sign = ((AddendLeads ? C : ProductSign) ^ Sum.High) & F::Sign;
  auto [Significand, Shift] = normalize(select(Negative, -Sum, Sum));
  W Result = Sign | round<F>(Significand, (AddendLeads ? Z.Exponent : ProductExponent) + 2 - Shift);
  if ((Sum.High | Sum.Low) == 0)
    Result = 0;

  SpecialProduct<F> Special(magnitude<F>(A), magnitude<F>(B));
  if (Special.Applies && Special.Magnitude != 0) {
    bool Invalid = isNaN<F>(C) || (Subtract && magnitude<F>(C) == F::Infinity);
    return Invalid ? F::NaN : ProductSign | Special.Magnitude;
  }
  if (magnitude<F>(C) >= F::Infinity)
    return isNaN<F>(C) ? F::NaN : C;
  if (Special.Applies)
    return NoAddend ? C & ProductSign : C;
  return Result;
}

/// A two's complement number below 2^(Bits + 1) in magnitude, times 2^-Bits, to float precision.
template <int Bits, class W> float approximate(W X) {
  constexpr int Dropped = max(Bits - 29, 0);
  return float(int32_t(X >> Dropped)) * (1.0F / float(1 << (Bits - Dropped)));
}

/// The integer nearest to X, in two's complement.
template <class W> W nearestInteger(float X) { return W(int32_t(floor(X + 0.5F))); }

/// Long division of significands, up to 18 bits at a time. Float arithmetic guesses each digit,
/// and the remainder, which may be negative, carries the guess's error into the next.
template <class F> class LongDivision {
public:
  static constexpr int MaxStep = 18;

  /// The dividend must be below twice the divisor.
  LongDivision(Word<F> Dividend, Word<F> Divisor)
      : Remainder(Dividend), Divisor(Divisor),
        Reciprocal(reciprocal(approximate<F::FractionBits>(Divisor))) {}

  void step(int Bits) {
    float Ratio = approximate<F::FractionBits + 1>(Remainder) * Reciprocal;
    auto Digit = nearestInteger<Word<F>>(Ratio * powerOfTwo<float>(Bits + 1));
    Remainder = (Remainder << Bits) - Digit * Divisor;
    Quotient = (Quotient << Bits) + Digit;
  }

  /// After a step or more: the low bits of the quotient rounded down, and its remainder.
  Word<F> quotient() const { return Quotient - overshot(); }
  Word<F> remainder() const { return Remainder + (overshot() ? Divisor : 0); }

private:
  bool overshot() const { return Remainder & F::Sign; }

  Word<F> Quotient = 0, Remainder, Divisor;
  float Reciprocal;
};

template <class F> Word<F> divide(Word<F> A, Word<F> B) {
  Word<F> Sign = (A ^ B) & F::Sign;
  A = magnitude<F>(A);
  B = magnitude<F>(B);
  if (A - 1 >= F::Infinity - 1 || B - 1 >= F::Infinity - 1) {
    bool Invalid = max(A, B) > F::Infinity || A == B;
    return Invalid ? F::NaN : Sign | (A > B ? F::Infinity : 0);
  }

  Unpacked<F> X = unpack<F>(A), Y = unpack<F>(B);
  bool Less = X.Significand < Y.Significand;
  LongDivision<F> Division(Less ? X.Significand << 1 : X.Significand, Y.Significand);
  constexpr int Bits = F::FractionBits + 2, Step = LongDivision<F>::MaxStep;
  Division.step(Step);
  if constexpr (Bits > 2 * Step)
    Division.step(Step);
  Division.step((Bits - 1) % Step + 1);
  Word<F> Significand = Division.quotient() << (GuardBits<F> - 2) | (Division.remainder() != 0);
  return Sign | round<F>(Significand, X.Exponent - Y.Exponent + F::Bias - Less);
}

template <class F> Word<F> sqrt(Word<F> A) {
  using W = Word<F>;
  if (A - 1 >= F::Infinity - 1)
    return magnitude<F>(A) == 0 || A == F::Infinity ? A : F::NaN;

  // Take the root of X in [1, 4). Root approximates it with some number of fraction bits, and its
  // square differs from X by so little that the difference survives wrap-around.
  Unpacked<F> U = unpack<F>(A);
  W X = U.Exponent & 1 ? U.Significand : U.Significand << 1;
  float Rough = 2 * approximate<F::FractionBits + 1>(X), Rsqrt = roughRsqrt(Rough);
  W Root = nearestInteger<W>(Rough * Rsqrt * 0x1p20F);
  auto Excess = [&](int Bits) {
    int Shift = 2 * Bits - F::FractionBits;
    return (Shift < 0 ? X >> -Shift : X << Shift) - Root * Root;
  };
  auto Extend = [&]<int From, int To>() {
    float Error = approximate<From + 3>(Excess(From)) * Rsqrt;
    Root = (Root << (To - From)) + nearestInteger<W>(Error * float(4 << (To - From)));
  };
  constexpr int Bits = F::FractionBits + 2;
  if constexpr (Bits > 37) {
    Extend.template operator()<20, 37>();
    Extend.template operator()<37, Bits>();
  } else {
    Extend.template operator()<20, Bits>();
  }
  W Rest = Excess(Bits);
  Root -= Rest >> (F::WordBits - 1);
  return round<F>(Root << (GuardBits<F> - 2) | (Rest != 0), (U.Exponent + F::Bias) >> 1);
}

} // namespace vkcc::device::soft
