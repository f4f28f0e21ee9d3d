// Bessel functions of integer order. Large arguments take Hankel's expansion, and the others a
// recurrence or a series, so there are no tables. Near a zero of J or Y the error is absolute.
#pragma once

#include "math.hpp"

namespace vkcc::cuda {

/// From this argument on, so many terms of Hankel's expansion give all the digits of T.
template <class T> constexpr T hankel_start = sizeof(T) == 4 ? 10 : 25;
template <class T> constexpr int hankel_terms = sizeof(T) == 4 ? 10 : 20;

/// Term `k` of Hankel's expansion over the term before it.
template <class T> T hankel_ratio(int order, int k, T x) {
  return T(4 * order * order - (2 * k - 1) * (2 * k - 1)) / T(8 * k) / x;
}

/// J or Y at two orders, one after the other.
template <class T> struct bessel_pair {
  T low, high;
};

/// Orders 0 and 1 of J, or else of Y, for a large `x`.
template <class T> bessel_pair<T> hankel_pair(bool first_kind, T x) {
  T sine, cosine, value[2];
  ::sincos(x, &sine, &cosine);
  // The phase is x - π/4 for J0. Y is a quarter turn behind J, and order 1 behind order 0.
  T along = first_kind ? cosine + sine : sine - cosine;
  T across = first_kind ? sine - cosine : -(cosine + sine);
#pragma nounroll
  for (int order = 0; order < 2; ++order) {
    T p = 1, q = 0;
#pragma nounroll
    for (int k = hankel_terms<T>; k > 0; --k) {
      const T ratio = hankel_ratio(order, k, x), next = 1 - ratio * q;
      q = ratio * p;
      p = next;
    }
    value[order] = (p * along - q * across) * T(M_2_SQRTPI / 2) / ::sqrt(x);
    const T turned = -along;
    along = across;
    across = turned;
  }
  return {value[0], value[1]};
}

/// Order `n` from orders 0 and 1. That is stable for Y, and for J while `n` is less than `x`.
template <class T> T recur_upwards(bessel_pair<T> pair, int n, T x) {
#pragma nounroll
  for (int k = 1; k < n && !::isinf(pair.high); ++k)
    pair = {pair.high, 2 * T(k) / x * pair.high - pair.low};
  return n == 0 ? pair.low : pair.high;
}

/// The sum of `weight(k) * J(k, x)` over all orders k from 0, where the weights that matter end at
/// `n`, or are small. Miller's method: the ratios of successive orders are found downwards from an
/// order that is negligible, and J0 + 2 J2 + 2 J4 + ... = 1 gives the scale.
template <class T, class Weight> T sum_over_orders(int n, T x, Weight weight) {
  const T top = ::fmax(T(n), x);
  T ratio = 0, sum = 0, one = 0;
#pragma nounroll
  for (unsigned k = top + (sizeof(T) == 4 ? 7 : 12) * ::cbrt(top) + 5; k > 0; --k) {
    const T divisor = 2 * T(k) - x * ratio;
    ratio = x / (divisor != 0 ? divisor : T(sizeof(T) == 4 ? FLT_EPSILON : DBL_EPSILON));
    sum = ratio * (sum + weight(k));
    one = ratio * (one + (k % 2 == 0 ? 2 : 0));
  }
  const T scale = one + 1;
  return (sum + weight(0)) / scale;
}

template <class T> T bessel_j(int n, T signed_x) {
  const T x = ::fabs(signed_x);
  if (n < 0 || ::isnan(x))
    return NAN;
  T value;
  if (::isinf(x) || T(n) > 2 * x + 2000) // Beyond that order, the result underflows.
    value = 0;
  else if (x >= hankel_start<T> && T(n) < x)
    value = recur_upwards(hankel_pair(true, x), n, x);
  else
    value = sum_over_orders(n, x, [n](int k) { return T(k == n); });
  return n % 2 != 0 && ::signbit(signed_x) ? -value : value;
}

/// Orders 0 and 1 of Y for a small `x`, by Neumann's series in the orders of J.
template <class T> bessel_pair<T> neumann_pair(T x) {
  const T logarithm = ::log(x) - T(0.11593151565841244881); // log(x / 2) plus Euler's constant
  const auto sign = [](int k) { return k % 4 < 2 ? T(-1) : T(1); };
  const T low = sum_over_orders(1, x, [&](int k) {
    return k == 0 ? logarithm : k % 2 == 0 ? sign(k) * 4 / T(k) : 0;
  });
  const T high = sum_over_orders(1, x, [&](int k) {
    return k == 0       ? -1 / x
           : k == 1     ? logarithm - 1
           : k % 2 != 0 ? sign(k) * T(4 * k) / T(k * k - 1)
                        : 0;
  });
  return {low * T(M_2_PI), high * T(M_2_PI)};
}

template <class T> T bessel_y(int n, T x) {
  if (n < 0 || !(x >= 0))
    return NAN;
  if (x == 0 || ::isinf(x))
    return x == 0 ? -INFINITY : 0;
  return recur_upwards(x >= hankel_start<T> ? hankel_pair(false, x) : neumann_pair(x), n, x);
}

/// The modified function I, of order 0 or 1.
template <class T> T bessel_i(int order, T signed_x) {
  const T x = ::fabs(signed_x);
  T value = 1;
  if (x < hankel_start<T>) {
#pragma nounroll
    for (int k = 2 * hankel_terms<T>; k > 0; --k)
      value = 1 + value * (x / T(4 * k * (k + order))) * x;
    value *= order == 0 ? 1 : x / 2;
  } else {
#pragma nounroll
    for (int k = hankel_terms<T>; k > 0; --k)
      value = 1 - value * hankel_ratio(order, k, x);
    // exp(x) would overflow before the result does.
    const T root = ::exp(x / 2);
    value = ::isinf(root) ? root : value * T(0.39894228040143267794) / ::sqrt(x) * root * root;
  }
  return order == 0 ? value : ::copysign(value, signed_x);
}

} // namespace vkcc::cuda
