// Relaxed atomics on global or shared memory; each returns the old value. Part of
// <vkcc/kernel.hpp>.
#pragma once

#include "builtins.hpp"
#include "traits.hpp"

namespace vkcc::detail {

template <class T> plain<T> atomic_update(op operation, T *address, plain<T> value) {
  static_assert(number<plain<T>>, "atomics take 32- and 64-bit integers, float and double");
  return __vkcc_atomic(operation, const_cast<plain<T> *>(address), value);
}

template <class T> plain<T> atomic_bits(op operation, T *address, plain<T> value) {
  static_assert(word_integer<plain<T>>, "bitwise atomics take 32- and 64-bit integers");
  return atomic_update(operation, address, value);
}

template <class T> plain<T> atomic_cas(T *address, plain<T> expected, plain<T> desired) {
  static_assert(number<plain<T>>, "atomics take 32- and 64-bit integers, float and double");
  return __vkcc_atomic_cas(const_cast<plain<T> *>(address), expected, desired);
}

template <class T, class Next> plain<T> atomic_loop(T *address, Next next) {
  static_assert(word_integer<plain<T>>, "inc and dec take 32- and 64-bit integers");
  for (plain<T> old = 0;;) {
    const plain<T> seen = atomic_cas(address, old, next(old));
    if (seen == old)
      return old;
    old = seen;
  }
}

} // namespace vkcc::detail

namespace vkcc::atomic {

template <class T> auto add(T *p, detail::plain<T> v) {
  return detail::atomic_update(detail::op::add, p, v);
}
template <class T> auto sub(T *p, detail::plain<T> v) {
  return detail::atomic_update(detail::op::sub, p, v);
}
/// For floating-point types as `fmin`: a NaN loses.
template <class T> auto min(T *p, detail::plain<T> v) {
  constexpr bool is_unsigned = detail::is_unsigned<detail::plain<T>>;
  return detail::atomic_update(is_unsigned ? detail::op::umin : detail::op::min, p, v);
}
/// For floating-point types as `fmax`: a NaN loses.
template <class T> auto max(T *p, detail::plain<T> v) {
  constexpr bool is_unsigned = detail::is_unsigned<detail::plain<T>>;
  return detail::atomic_update(is_unsigned ? detail::op::umax : detail::op::max, p, v);
}
template <class T> auto exch(T *p, detail::plain<T> v) {
  return detail::atomic_update(detail::op::exchange, p, v);
}
template <class T> auto bit_and(T *p, detail::plain<T> v) {
  return detail::atomic_bits(detail::op::bit_and, p, v);
}
template <class T> auto bit_or(T *p, detail::plain<T> v) {
  return detail::atomic_bits(detail::op::bit_or, p, v);
}
template <class T> auto bit_xor(T *p, detail::plain<T> v) {
  return detail::atomic_bits(detail::op::bit_xor, p, v);
}
/// Stores `old >= limit ? 0 : old + 1`.
template <class T> auto inc(T *p, detail::plain<T> limit) {
#ifdef VKCC_DETAIL_DEVICE
  if constexpr (detail::same<detail::plain<T>, unsigned>)
    return detail::atomic_update(detail::op::increment, p, limit);
  else
#endif
    return detail::atomic_loop(p, [=](auto old) { return old >= limit ? 0 : old + 1; });
}
/// Stores `old == 0 || old > limit ? limit : old - 1`.
template <class T> auto dec(T *p, detail::plain<T> limit) {
#ifdef VKCC_DETAIL_DEVICE
  if constexpr (detail::same<detail::plain<T>, unsigned>)
    return detail::atomic_update(detail::op::decrement, p, limit);
  else
#endif
    return detail::atomic_loop(p,
                               [=](auto old) { return old == 0 || old > limit ? limit : old - 1; });
}
/// Stores `desired` if the old value has the bits of `expected`.
template <class T> auto cas(T *p, detail::plain<T> expected, detail::plain<T> desired) {
  return detail::atomic_cas(p, expected, desired);
}

} // namespace vkcc::atomic
