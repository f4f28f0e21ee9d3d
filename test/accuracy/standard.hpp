// Each entry of functions.def as a user would write it: standard::call_NAME.
#pragma once

#include "sample.hpp"

#include <vkcc/math.hpp>

#include <bit>
#include <cmath>
#include <complex>

namespace accuracy::standard {

using namespace std;
using vkcc::exp10, vkcc::rsqrt, vkcc::rcbrt, vkcc::rhypot, vkcc::norm3d, vkcc::norm4d;
using vkcc::sincos, vkcc::sinpi, vkcc::cospi, vkcc::tanpi, vkcc::erfinv;

template <class T> Results<T> parts_of(complex<T> value) {
  return {value.real(), value.imag(), 0, 0};
}

template <class T> T divide(T x, T y) { return x / y; }

/// fmin and fmax may give either zero.
template <class T> T unsigned_zero(T x) { return x == 0 ? 0 : x; }

template <class T> int comparisons(T x, T y) {
  return (x < y) | (x <= y) << 1 | (x == y) << 2 | (x != y) << 3 | (x >= y) << 4 | (x > y) << 5 |
         isunordered(x, y) << 6 | islessgreater(x, y) << 7 | !(x < y) << 8 | !(x >= y) << 9;
}

inline unsigned long bits_of(double x) { return bit_cast<unsigned long>(x); }
inline unsigned long bits_of(float x) { return bit_cast<unsigned>(x); }

/// An integer of any length, with the runs of zeros and ones that x has, so that ties are common.
template <class Integer, class T> Integer some(T x, T y) {
  const unsigned long bits = sizeof(T) == 8 ? bits_of(x) : bits_of(x) << 32 | bits_of(y);
  return Integer(rotl(bits, int(bits_of(y) % 61))) >> bits_of(y) % 67 % (8 * sizeof(Integer));
}

/// Converts to the other floating type and back, through a `volatile` that keeps both steps.
template <class T> T other_width(T x) {
  const volatile conditional_t<sizeof(T) == 8, float, double> other = x;
  return T(other);
}

#define APPROXIMATE(name, arity, expression, ...) ACCURACY_REAL(call_##name, expression)
#define COMPLEX(name, arity, expression, ...) ACCURACY_COMPLEX(call_##name, complex, expression)
#define EXACT(name, arity, expression) ACCURACY_REAL(call_##name, expression)
#define INSTRUCTION(name, arity, expression) ACCURACY_REAL(call_##name, expression)
#include "functions.def"

} // namespace accuracy::standard
