// What matrices need to know of their elements.
#pragma once

#include "builtins.hpp"

namespace vkcc::detail {

/// Each header that has such a type adds it.
template <class T> inline constexpr matrix_element element_code = matrix_element::none;
template <> inline constexpr matrix_element element_code<float> = matrix_element::f32;
template <> inline constexpr matrix_element element_code<signed char> = matrix_element::s8;
template <> inline constexpr matrix_element element_code<unsigned char> = matrix_element::u8;
template <> inline constexpr matrix_element element_code<int> = matrix_element::s32;

/// The type in which products are summed.
template <class T> struct widened_sum {
  using type = float;
};
template <> struct widened_sum<int> {
  using type = int;
};
template <> struct widened_sum<double> {
  using type = double;
};

/// Integers wrap round.
template <class Sum, class A, class B> Sum add_product(Sum sum, A a, B b) {
  if constexpr (__is_same(Sum, int))
    return int(unsigned(sum) + unsigned(a * b));
  else
    return sum + Sum(a) * Sum(b);
}

/// Matrix units load and store rows that are aligned to 16 bytes, or to their length.
inline void check_matrix_alignment(const void *first, unsigned stride, unsigned row_bytes) {
  const unsigned low_bits = unsigned(reinterpret_cast<__UINTPTR_TYPE__>(first)) | stride;
  __vkcc_check(low_bits % (row_bytes < 16 ? row_bytes : 16) == 0,
               "a matrix's address and stride must be multiples of 16 bytes");
}

} // namespace vkcc::detail
