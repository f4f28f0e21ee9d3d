// Reductions over a whole grid. Part of <vkcc/group.hpp>.
#pragma once

#include "../kernel.hpp"
#include "operators.hpp"
#include "teams.hpp"

namespace vkcc {
namespace detail {

/// Guards the values that no atomic can update.
template <class T> VKCC_DEVICE_VARIABLE unsigned reduction_lock;

template <class T, class Combine> void combine_locked(T *target, T value, Combine combine) {
  for (;;)
    if (atomic::cas(&reduction_lock<void>, 0, 1) == 0) {
      fence();
      *target = combine(*target, value);
      fence();
      atomic::exch(&reduction_lock<void>, 0);
      break;
    }
}

template <class T, class Combine> void combine_atomically(T *target, T value, Combine combine) {
  if constexpr (is_known<Combine> && number<T>)
    if constexpr (Combine::code != op::mul)
      return static_cast<void>(__vkcc_atomic(with_sign_of<T>(Combine::code), target, value));
  T old;
  __atomic_load(target, &old, __ATOMIC_RELAXED);
  for (T next = combine(old, value);
       !__atomic_compare_exchange(target, &old, &next, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);)
    next = combine(old, value);
}

template <class T, class Combine> void combine_into(T *target, T value, Combine combine) {
  if constexpr (sizeof(T) <= 4 && sizeof(T) == alignof(T) && std::is_trivial_v<T>)
    combine_atomically(target, value, combine);
  else if constexpr (!number<T>)
    combine_locked(target, value, combine);
  else if (__vkcc_has_atomics(value))
    combine_atomically(target, value, combine);
  else
    combine_locked(target, value, combine);
}

/// Whether all the lanes that are here have the same pointer.
inline bool is_common(const void *pointer) {
  bool common = true;
  move_between_lanes(pointer, [&](unsigned word) {
    common &= word == __vkcc_subgroup_first(word);
    return word;
  });
  return __vkcc_subgroup_all(common);
}

/// The compiler tells the host of this member.
template <class T, class Op> struct reflected_identity {};
template <class T, class Op>
  requires has_known_identity_v<Op, T>
struct reflected_identity<T, Op> {
  static constexpr T identity = known_identity_v<Op, T>;
};

/// The operators that stand for `combine`, each only with its own `Op`.
template <class Self, class T, class Op> struct combining_operators {
#define VKCC_DETAIL_OPERATOR(symbol, ...)                                                          \
  const Self &operator symbol(const T &value) const {                                              \
    static_assert(is_operator<Op, T, __VA_ARGS__>,                                                 \
                  "'" #symbol "' is not this reduction's operator; use combine");                  \
    static_cast<const Self &>(*this).combine(value);                                               \
    return static_cast<const Self &>(*this);                                                       \
  }
  VKCC_DETAIL_OPERATOR(+=, plus, std::plus)
  VKCC_DETAIL_OPERATOR(*=, multiplies, std::multiplies)
  VKCC_DETAIL_OPERATOR(&=, bit_and, std::bit_and)
  VKCC_DETAIL_OPERATOR(|=, bit_or, std::bit_or)
  VKCC_DETAIL_OPERATOR(^=, bit_xor, std::bit_xor)
#undef VKCC_DETAIL_OPERATOR

  const Self &operator++() const { return *this += T(1); }
  void operator++(int) const { ++*this; }
};

} // namespace detail

template <class T, class Op> class reducer;

/// A kernel's parameter, which the host binds to a buffer of one or more independent results. `Op`
/// must be associative and commutative.
///
/// It combines values itself, each time with an atomic; a `reducer` is faster in a loop.
template <class T, class Op = plus<>>
struct VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.reduction")) reduction
    : detail::reflected_identity<T, Op>,
      detail::combining_operators<reduction<T, Op>, T, Op> {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "a reduction's type must be trivially copyable, and not const");

  T *data;
  unsigned count;

  reduction() = default;
  constexpr reduction(T *results, unsigned size = 1) : data(results), count(size) {}

  unsigned size() const { return count; }
  static constexpr T identity() { return known_identity_v<Op, T>; }
  vkcc::reducer<T, Op> reducer() const { return *this; }

  reduction operator[](unsigned index) const {
    assert(index < count && "the index passes the end of the reduction's buffer");
    return {data + index};
  }

  const reduction &combine(T value) const {
    const auto combiner = detail::combiner<T>(Op{});
    if (detail::is_common(data)) {
      value = detail::scan_lanes<detail::scan::reduce>(detail::subgroup_lanes{}, value, combiner);
      if (!subgroup::elect())
        return *this;
    }
    detail::combine_into(data, value, combiner);
    return *this;
  }
};

/// Gathers one invocation's values, and hands them to its reduction when it goes out of scope.
template <class T, class Op = plus<>>
class reducer : public detail::combining_operators<reducer<T, Op>, T, Op> {
public:
  using value_type = T;
  using binary_operation = Op;

  reducer(const reduction<T, Op> &target) : target_(target) {
    if constexpr (has_known_identity_v<Op, T>)
      own_.value = identity();
  }
  reducer(const reducer &) = delete;
  reducer &operator=(const reducer &) = delete;
  ~reducer() {
    if (any_)
      target_.combine(own_.value);
  }

  static constexpr T identity() { return known_identity_v<Op, T>; }
  reduction<T, Op> operator[](unsigned index) const { return target_[index]; }

  const reducer &combine(const T &value) const {
    const bool joins = has_known_identity_v<Op, T> || any_;
    own_.value = joins ? detail::combiner<T>(Op{})(own_.value, value) : value;
    any_ = true;
    return *this;
  }

private:
  reduction<T, Op> target_;
  mutable detail::room_for<T> own_;
  mutable bool any_ = false;
};

} // namespace vkcc
