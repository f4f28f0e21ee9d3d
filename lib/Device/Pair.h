// Numbers of about twice a type's precision, as unevaluated sums, and the constants that need them.
#pragma once

#include "Native.h"

namespace vkcc::device {

template <class T> struct Pair {
  T High, Low;

  T sum() const { return High + Low; }
  Pair operator-() const { return {-High, -Low}; }
};

/// A + B exactly, where A is zero or has at least the exponent of B.
template <class T> Pair<T> orderedSum(T A, T B) {
  T Sum = A + B;
  return {Sum, B - (Sum - A)};
}

/// A + B, where A.High and B.High are ordered as for `orderedSum`.
template <class T> Pair<T> orderedSum(Pair<T> A, Pair<T> B) {
  Pair<T> Sum = orderedSum(A.High, B.High);
  return {Sum.High, Sum.Low + (A.Low + B.Low)};
}

template <class T> Pair<T> exactProduct(T A, T B) {
  T Product = A * B;
  return {Product, -residual(Product, A, B)};
}

template <class T> Pair<T> operator*(Pair<T> A, T B) {
  Pair<T> Product = exactProduct(A.High, B);
  return {Product.High, mad(A.Low, B, Product.Low)};
}

template <class T> Pair<T> operator*(Pair<T> A, Pair<T> B) {
  Pair<T> Product = A * B.High;
  return {Product.High, mad(A.High, B.Low, Product.Low)};
}

/// X * Factor + Addend, without the error that rounding the factor would bring.
template <class T> T mad(T X, Pair<T> Factor, T Addend) {
  return mad(X, Factor.High, mad(X, Factor.Low, Addend));
}

/// The first for float, the second for double.
template <class T> consteval Pair<T> byType(Pair<float> ForFloat, Pair<double> ForDouble) {
  return {byType<T>(ForFloat.High, ForDouble.High), byType<T>(ForFloat.Low, ForDouble.Low)};
}

// The high parts of these two are short, so that their product with any exponent is exact.
template <class T>
inline constexpr Pair<T> Ln2 =
    byType<T>({0x1.62e4p-1F, 0x1.7f7d1cp-20F}, {0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43});
template <class T>
inline constexpr Pair<T> Log10Of2 =
    byType<T>({0x1.344p-2F, 0x1.3509f8p-18F}, {0x1.34413509f8p-2, -0x1.80433b83b532ap-44});

template <class T>
inline constexpr Pair<T> Log2OfE =
    byType<T>({0x1.715476p0F, 0x1.4ae0cp-26F}, {0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56});
template <class T>
inline constexpr Pair<T> Log10OfE =
    byType<T>({0x1.bcb7b2p-2F, -0x1.5b235ep-27F}, {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57});
template <class T>
inline constexpr Pair<T> Ln10 =
    byType<T>({0x1.26bb1cp1F, -0x1.12aabap-25F}, {0x1.26bb1bbb55516p1, -0x1.f48ad494ea3e9p-53});
template <class T>
inline constexpr Pair<T> HalfPi =
    byType<T>({0x1.921fb6p0F, -0x1.777a5cp-25F}, {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54});
template <class T> inline constexpr T Pi = 2 * HalfPi<T>.High;

} // namespace vkcc::device
