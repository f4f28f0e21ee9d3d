// The few type traits that <vkcc/kernel.hpp> needs, without the cost of <type_traits>.
#pragma once

namespace vkcc::detail {

template <class T, class U> inline constexpr bool same = false;
template <class T> inline constexpr bool same<T, T> = true;

template <class T, class... Us> inline constexpr bool one_of = (same<T, Us> || ...);

template <class T> inline constexpr bool floating = one_of<T, float, double>;

/// The integers that devices compute with: 32 and 64 bits.
template <class T>
inline constexpr bool word_integer =
    one_of<T, int, unsigned, long, unsigned long, long long, unsigned long long>;

template <class T>
inline constexpr bool small_integer =
    one_of<T, bool, char, signed char, unsigned char, short, unsigned short>;

template <class T> inline constexpr bool whole_number = word_integer<T> || small_integer<T>;

template <class T> inline constexpr bool number = floating<T> || word_integer<T>;

template <class T> inline constexpr bool is_unsigned = T(0) < T(-1);

template <bool> struct condition {};
template <> struct condition<true> {
  using type = int;
};
/// Constrains a template, as `only_if<...> = 0`, in the headers that CUDA files include as C++14.
template <bool Holds> using only_if = typename condition<Holds>::type;

template <class T> struct plain_type {
  using type = T;
};
template <class T> struct plain_type<volatile T> {
  using type = T;
};

/// T without volatile. As a parameter type it takes no part in deduction.
template <class T> using plain = typename plain_type<T>::type;

} // namespace vkcc::detail

#ifdef __VKCC__
#define VKCC_DETAIL_UNROLL _Pragma("unroll")
/// For a rare loop, which should not cost the kernel registers.
#define VKCC_DETAIL_NO_UNROLL _Pragma("nounroll")
#else
#define VKCC_DETAIL_UNROLL
#define VKCC_DETAIL_NO_UNROLL
#endif
