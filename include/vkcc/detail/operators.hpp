// SYCL's function objects, and their identities. Part of <vkcc/group.hpp>.
#pragma once

#include "lanes.hpp"

#include <type_traits>
// For std::plus and its kin. All of <functional> takes ten times as long to parse.
#if __has_include(<bits/stl_function.h>) && defined(__GLIBCXX__)
#include <bits/stl_function.h>
#else
#include <functional>
#endif

namespace vkcc {

namespace detail {

/// For floating-point numbers as `fmin` and `fmax`: a NaN loses.
template <op Op, class T, class U> constexpr auto extreme(const T &a, const U &b) {
  using Result = std::common_type_t<T, U>;
  if constexpr (std::is_arithmetic_v<Result>)
    return known<Op>{}(static_cast<Result>(a), static_cast<Result>(b));
  else
    return static_cast<Result>((Op == op::min ? b < a : a < b) ? b : a);
}

} // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses)
#define VKCC_DETAIL_OPERATOR(name, result)                                                         \
  template <class T = void> struct name {                                                          \
    constexpr T operator()(const T &a, const T &b) const { return static_cast<T>(result); }        \
  };                                                                                               \
  template <> struct name<void> {                                                                  \
    template <class T, class U> constexpr auto operator()(const T &a, const U &b) const {          \
      return result;                                                                               \
    }                                                                                              \
  };
// NOLINTEND(bugprone-macro-parentheses)

/// Each takes two values of type T, or of any types if T is left out.
VKCC_DETAIL_OPERATOR(plus, a + b)
VKCC_DETAIL_OPERATOR(multiplies, (a * b))
VKCC_DETAIL_OPERATOR(minimum, detail::extreme<detail::op::min>(a, b))
VKCC_DETAIL_OPERATOR(maximum, detail::extreme<detail::op::max>(a, b))
VKCC_DETAIL_OPERATOR(bit_and, (a & b))
VKCC_DETAIL_OPERATOR(bit_or, a | b)
VKCC_DETAIL_OPERATOR(bit_xor, a ^ b)
VKCC_DETAIL_OPERATOR(logical_and, (a && b))
VKCC_DETAIL_OPERATOR(logical_or, a || b)

#undef VKCC_DETAIL_OPERATOR

namespace detail {

/// Whether `Op` is one of `Names`, for values of type T.
template <class Op, class T, template <class> class... Names>
inline constexpr bool is_operator = (one_of<std::remove_cv_t<Op>, Names<void>, Names<T>> || ...);

/// The `known` operation that `Op` is on values of type T. For any other, `op::exchange`.
template <class Op, class T> constexpr op code_of() {
  constexpr bool truth = same<T, bool>;
  if (is_operator<Op, T, plus, std::plus>)
    return op::add;
  if (is_operator<Op, T, multiplies, std::multiplies>)
    return op::mul;
  if (is_operator<Op, T, minimum>)
    return op::min;
  if (is_operator<Op, T, maximum>)
    return op::max;
  if (is_operator<Op, T, bit_and, std::bit_and> ||
      (truth && is_operator<Op, T, logical_and, std::logical_and>))
    return op::bit_and;
  if (is_operator<Op, T, bit_or, std::bit_or> ||
      (truth && is_operator<Op, T, logical_or, std::logical_or>))
    return op::bit_or;
  return is_operator<Op, T, bit_xor, std::bit_xor> ? op::bit_xor : op::exchange;
}

template <class Op, class T>
inline constexpr bool known_on =
    code_of<Op, T>() != op::exchange && (number<T> || small_integer<T>);

/// `operation` in the form that the collectives take: from two T to a T, and `known` if it can be.
template <class T, class Op> constexpr auto combiner(Op operation) {
  static_assert(std::is_invocable_v<Op &, T &, T &>,
                "the operator must take two values of the type that is combined");
  if constexpr (known_on<Op, T>)
    return known<code_of<Op, T>()>{};
  else
    return [operation](T a, T b) mutable { return static_cast<T>(operation(a, b)); };
}

template <class Op, class T, class = T> inline constexpr bool names_identity = false;
template <class Op, class T>
inline constexpr bool names_identity<Op, T, decltype(static_cast<T>(Op::identity))> = true;

template <class Op, class T, class = int> struct identity_of {};

template <class Op, class T> struct identity_of<Op, T, only_if<known_on<Op, T>>> {
  static constexpr T value = known<code_of<Op, T>()>::template identity<T>();
};

template <class Op, class T>
struct identity_of<Op, T, only_if<!known_on<Op, T> && names_identity<Op, T>>> {
  static constexpr T value = static_cast<T>(Op::identity);
};

/// Numbers that no instruction takes: `half`, for example, or integers under `logical_or`.
template <class Op, class T>
struct identity_of<
    Op, T,
    only_if<!known_on<Op, T> && std::is_constructible_v<T, int> &&
            (is_operator<Op, T, logical_and, std::logical_and, logical_or, std::logical_or> ||
             (!std::is_class_v<T> && code_of<Op, T>() != op::exchange))>> {
  static constexpr T value = [] {
    constexpr op code = code_of<Op, T>();
    if constexpr (code != op::min && code != op::max)
      return is_operator<Op, T, logical_and, std::logical_and>
                 ? T(1)
                 : T(known<code>::template identity<int>());
    else if constexpr (T(0.5F) != T(0))
      return T(known<code>::template identity<float>());
    else // 128 bits
      return T(T(code == op::min ? -1 : 0) ^ (is_unsigned<T> ? T(0) : T(1) << (8 * sizeof(T) - 1)));
  }();
};

} // namespace detail

/// `value` leaves any T as it is under `Op`. It exists for the operators above and those of `std`
/// on numbers, and for an operator with a `static constexpr` member `identity`. You may specialize
/// this for others.
template <class Op, class T>
struct known_identity : detail::identity_of<Op, std::remove_cv_t<T>> {};
template <class Op, class T> inline constexpr T known_identity_v = known_identity<Op, T>::value;

template <class Op, class T, class = void> inline constexpr bool has_known_identity_v = false;
template <class Op, class T>
inline constexpr bool has_known_identity_v<Op, T, decltype(void(known_identity<Op, T>::value))> =
    true;
template <class Op, class T>
struct has_known_identity : std::bool_constant<has_known_identity_v<Op, T>> {};

} // namespace vkcc
