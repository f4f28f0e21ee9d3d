// The C functions behind <complex>, with the special values of C's Annex G. The inverse functions
// follow Kahan, "Branch Cuts for Complex Elementary Functions".
#pragma once

#include "Hyperbolic.h"
#include "Manipulation.h"
#include "Roots.h"

namespace vkcc::device {

template <class T> struct Complex {
  T Re, Im;

  bool isInfinite() const { return device::isInfinite(Re) || device::isInfinite(Im); }
  bool isFinite() const { return device::isFinite(Re) && device::isFinite(Im); }
  bool isLost() const { return isNaN(Re) && isNaN(Im); }
  bool isHuge() const { return abs(Re) > HugeArgument<T> || abs(Im) > HugeArgument<T>; }
  int exponent() const { return max(scaleOf(Re), scaleOf(Im)); }

  Complex operator*(T Factor) const { return {Re * Factor, Im * Factor}; }
  Complex conjugate() const { return {Re, -Im}; }
  Complex swapped() const { return {Im, Re}; }
  Complex timesI() const { return {-Im, Re}; }
  Complex overI() const { return {Im, -Re}; }

  /// The direction of an infinite number.
  Complex direction() const {
    return {copySign(T(device::isInfinite(Re)), Re), copySign(T(device::isInfinite(Im)), Im)};
  }
  Complex withoutNaN() const {
    return {isNaN(Re) ? copySign(T(0), Re) : Re, isNaN(Im) ? copySign(T(0), Im) : Im};
  }
};

template <class T> Complex<T> plainProduct(Complex<T> Z, Complex<T> W) {
  return {Z.Re * W.Re - Z.Im * W.Im, Z.Re * W.Im + Z.Im * W.Re};
}

template <class T> Complex<T> multiply(Complex<T> Z, Complex<T> W) {
  Complex<T> Product = plainProduct(Z, W);
  if (!Product.isLost())
    return Product;
  bool Overflowed = Complex<T>{Z.Re * W.Re, Z.Im * W.Im}.isInfinite() ||
                    Complex<T>{Z.Re * W.Im, Z.Im * W.Re}.isInfinite();
  if (!Z.isInfinite() && !W.isInfinite() && !Overflowed)
    return Product;
  auto Mend = [](Complex<T> X) { return X.isInfinite() ? X.direction() : X.withoutNaN(); };
  return plainProduct(Mend(Z), Mend(W)) * Infinity<T>;
}

template <class T> Complex<T> divide(Complex<T> Z, Complex<T> W) {
  if (W.Re == 0 && W.Im == 0)
    return Z * copySign(Infinity<T>, W.Re);
  if (Z.isInfinite() && W.isFinite())
    return plainProduct(Z.direction(), W.conjugate()) * Infinity<T>;
  if (W.isInfinite() && Z.isFinite())
    return plainProduct(Z * T(0.5), W.direction().conjugate()) * T(0);
  if (!W.isFinite())
    return {NaN<T>, NaN<T>};
  int Exponent = Z.exponent() - W.exponent();
  Z = Z * powerOfTwo<T>(-Z.exponent());
  W = W * powerOfTwo<T>(-W.exponent());
  T Norm = W.Re * W.Re + W.Im * W.Im;
  Z = plainProduct(Z, W.conjugate());
  auto Part = [&](T X) { return scale(copySign(quotient(X, Norm), X), Exponent); };
  return {Part(Z.Re), Part(Z.Im)};
}

template <class T> T cabs(Complex<T> Z) { return hypot(Z.Re, Z.Im); }
template <class T> T carg(Complex<T> Z) { return atan2(Z.Im, Z.Re); }
template <class T> Complex<T> conj(Complex<T> Z) { return Z.conjugate(); }

template <class T> Complex<T> cproj(Complex<T> Z) {
  return Z.isInfinite() ? Complex<T>{Infinity<T>, copySign(T(0), Z.Im)} : Z;
}

template <class T> Complex<T> csqrt(Complex<T> Z) {
  if (isInfinite(Z.Im))
    return {Infinity<T>, Z.Im};
  int Half = Z.exponent() >> 1;
  Complex<T> Near = Z * powerOfTwo<T>(-2 * Half);
  T Large = root(T(0.5) * (abs(Near.Re) + cabs(Near))) * powerOfTwo<T>(Half);
  if (isInfinite(Z.Re))
    Large = Infinity<T>;
  // Division keeps a denormal that the device has flushed above.
  T Small = Large == 0 ? 0 : (lift(abs(Z.Im)) == 0 ? 0 : abs(Z.Im)) / (2 * Large);
  return Z.Re < 0 ? Complex<T>{Small, copySign(Large, Z.Im)}
                  : Complex<T>{Large, copySign(Small, Z.Im)};
}

/// log|Z|.
template <class T> T logOfSize(Complex<T> Z) {
  T Large = max(abs(Z.Re), abs(Z.Im)), Small = min(abs(Z.Im), abs(Z.Re));
  auto [Sum, Exponent] = sumOfSquares(Z.Re, Z.Im);
  if (Z.isInfinite())
    return Infinity<T>;
  if (!(Sum > 0))
    return Sum == 0 ? -Infinity<T> : Sum;
  if (Large > T(0.5) && Large < 2)
    return T(0.5) * finiteLog1p(mad(Small, Small, -residual(T(1), Large, Large)));
  return T(0.5) * log(splitNormal(Sum, T(2 * Exponent)), -T(0));
}

template <class T> Complex<T> clog(Complex<T> Z) { return {logOfSize(Z), carg(Z)}; }

/// exp(X) * 2^Offset * (cos Y + i sin Y), which can be finite where exp(X) is not.
template <class T> Complex<T> polar(T X, int Offset, SineAndCosine<T> Y) {
  constexpr T Limit = byType<T>(200, 1500);
  Scaled<T> Size = scaledExp(clamp(X, -Limit, Limit));
  auto Part = [&](T Factor) {
    return ldexp(Size.Fraction * powerOfTwo<T>(LiftBits) * Factor,
                 Size.Exponent + Offset - LiftBits);
  };
  return {Part(Y.Cosine), Part(Y.Sine)};
}

template <class T> Complex<T> cexp(Complex<T> Z) {
  if (isInfinite(Z.Re) && !isFinite(Z.Im))
    return Z.Re < 0 ? Complex<T>{0, 0} : Complex<T>{Z.Re, NaN<T>};
  Complex<T> Result = polar(Z.Re, 0, sincos(Z.Im));
  return {Result.Re, Z.Im == 0 ? Z.Im : Result.Im};
}

template <class T> Complex<T> cpow(Complex<T> Z, Complex<T> W) {
  return cexp(multiply(W, clog(Z)));
}

/// cosh(Z), or with `Odd` sinh(Z).
template <bool Odd, class T> Complex<T> hyperbolic(Complex<T> Z) {
  SineAndCosine<T> Y = sincos(Z.Im);
  T Even = 1, Signed = copySign(T(1), Z.Re);
  Complex<T> Unit{Y.Cosine, Y.Sine};
  if (abs(Z.Re) > 40)
    Unit = polar(abs(Z.Re), -1, Y);
  else
    Even = cosh(Z.Re), Signed = sinh(Z.Re);
  Complex<T> Result{Unit.Re * (Odd ? Signed : Even), Unit.Im * (Odd ? Even : Signed)};
  if (Z.Im == 0)
    Result.Im = Odd ? Z.Im : flipSign(Z.Im, topWord(Z.Re));
  if (!isFinite(Z.Im) && Z.Re == 0)
    (Odd ? Result.Re : Result.Im) = Z.Re;
  if (!isFinite(Z.Im) && isInfinite(Z.Re))
    Result.Re = Infinity<T>;
  return Result;
}

template <class T> Complex<T> csinh(Complex<T> Z) { return hyperbolic<true>(Z); }
template <class T> Complex<T> ccosh(Complex<T> Z) { return hyperbolic<false>(Z); }

template <class T> Complex<T> ctanh(Complex<T> Z) {
  auto [Sine, Cosine] = sincos(Z.Im);
  if (isInfinite(Z.Re) && !isFinite(Z.Im))
    return {copySign(T(1), Z.Re), 0};
  if (abs(Z.Re) > 20)
    return {isNaN(Sine) ? Sine : copySign(T(1), Z.Re), 4 * Sine * Cosine * exp(-2 * abs(Z.Re))};
  T Sinh = sinh(Z.Re), Norm = mad(Sinh, Sinh, Cosine * Cosine);
  return {Z.Re == 0 ? Z.Re : quotient(Sinh * root(mad(Sinh, Sinh, T(1))), Norm),
          Z.Im == 0 ? Z.Im : quotient(Sine * Cosine, Norm)};
}

template <class T> Complex<T> csin(Complex<T> Z) { return csinh(Z.timesI()).overI(); }
template <class T> Complex<T> ccos(Complex<T> Z) { return ccosh(Z.timesI()); }
template <class T> Complex<T> ctan(Complex<T> Z) { return ctanh(Z.timesI()).overI(); }

/// asin(Z) = atan2(Z.Re, Side) + i Height, and acos(Z) = atan2(Side, Z.Re) - i Height.
template <class T> struct Arc {
  T Side, Height;

  explicit Arc(Complex<T> Z) {
    if (Z.isHuge()) {
      Side = abs(Z.Im);
      Height = logOfSize(Z) + Ln2<T>.sum();
    } else if (Z.exponent() < -40) {
      Side = 1;
      Height = Z.Im;
    } else {
      Complex<T> Minus = csqrt<T>({1 - Z.Re, -Z.Im}), Plus = csqrt<T>({1 + Z.Re, Z.Im});
      Side = abs(plainProduct(Minus, Plus).Re);
      Height = asinh(plainProduct(Minus.conjugate(), Plus).Im);
    }
    Height = copySign(Height, Z.Im);
  }
};

template <class T> Complex<T> casin(Complex<T> Z) {
  Arc<T> Parts(Z);
  return {Z.Re == 0 ? Z.Re : atan2(Z.Re, Parts.Side), Parts.Height};
}

template <class T> Complex<T> cacos(Complex<T> Z) {
  Arc<T> Parts(Z);
  return {Z.Re == 0 ? HalfPi<T>.High : atan2(Parts.Side, Z.Re), -Parts.Height};
}

template <class T> Complex<T> casinh(Complex<T> Z) { return casin(Z.swapped()).swapped(); }

template <class T> Complex<T> cacosh(Complex<T> Z) {
  Complex<T> Angle = cacos(Z);
  return {abs(Angle.Im), copySign(Angle.Re, Z.Im)};
}

template <class T> Complex<T> catanh(Complex<T> Z) {
  T X = abs(Z.Re), Y = abs(Z.Im), Re, Im;
  if (max(X, Y) > byType<T>(0x1p40, 0x1p60) || Z.isInfinite()) {
    T Inverse = rhypot(X, Y);
    Re = Z.isInfinite() ? 0 : X * Inverse * Inverse;
    Im = isNaN(Y) ? Y : HalfPi<T>.High;
  } else {
    bool AtPole = X == 1 && Y < T(0x1p-30);
    T Log = log1p(AtPole ? 1 : quotient(4 * X, mad(1 - X, 1 - X, Y * Y)));
    Re = AtPole ? T(0.5) * (Log - log(Y)) : T(0.25) * Log;
    Im = T(0.5) * atan2(2 * Y, mad(-Y, Y, (1 - X) * (1 + X)));
  }
  return {X == 0 ? Z.Re : copySign(Re, Z.Re), copySign(Im, Z.Im)};
}

template <class T> Complex<T> catan(Complex<T> Z) { return catanh(Z.swapped()).swapped(); }

} // namespace vkcc::device
