// One evaluation of an entry of functions.def, on the host or in a kernel.
#pragma once

namespace accuracy {

template <class T> struct Arguments {
  T x, y, z, w;
};

template <class T> struct Results {
  T first, second;
  int n;
  unsigned long integer;
};

/// X as an integer, or 0 if it does not fit.
template <class Integer, class T> Integer truncated(T x) {
  constexpr bool is_signed = Integer(-1) < 0;
  constexpr T limit = T(Integer(1) << (8 * sizeof(Integer) - 2)) * (is_signed ? 2 : 4);
  return x < limit && (is_signed ? x >= -limit : x > -1) ? Integer(x) : 0;
}

} // namespace accuracy

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.

/// Defines `Results<T> function(Arguments<T>)`.
#define ACCURACY_REAL(function, expression)                                                        \
  template <class T> accuracy::Results<T> function(accuracy::Arguments<T> arguments) {             \
    [[maybe_unused]] const T x = arguments.x, y = arguments.y, z = arguments.z, w = arguments.w;   \
    T second = 0;                                                                                  \
    int n = 0;                                                                                     \
    unsigned long integer = 0;                                                                     \
    const T first = expression;                                                                    \
    return {first, second, n, integer};                                                            \
  }

/// The same, for an expression of type `Complex<T>`.
#define ACCURACY_COMPLEX(function, Complex, expression)                                            \
  template <class T> accuracy::Results<T> function(accuracy::Arguments<T> arguments) {             \
    [[maybe_unused]] const Complex<T> a{arguments.x, arguments.y}, b{arguments.z, arguments.w};    \
    return parts_of(expression);                                                                   \
  }

// NOLINTEND(bugprone-macro-parentheses)
