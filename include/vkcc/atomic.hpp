// `atomic_ref`, as in SYCL 2020. docs/groups.md is the reference.
#pragma once

#include "kernel.hpp"

#include <cstddef>
#include <type_traits>

namespace vkcc {

inline constexpr memory_order memory_order_relaxed = memory_order::relaxed;
inline constexpr memory_order memory_order_acquire = memory_order::acquire;
inline constexpr memory_order memory_order_release = memory_order::release;
inline constexpr memory_order memory_order_acq_rel = memory_order::acq_rel;
inline constexpr memory_order memory_order_seq_cst = memory_order::seq_cst;
inline constexpr memory_scope memory_scope_work_item = memory_scope::work_item;
inline constexpr memory_scope memory_scope_sub_group = memory_scope::sub_group;
inline constexpr memory_scope memory_scope_work_group = memory_scope::work_group;
inline constexpr memory_scope memory_scope_device = memory_scope::device;
inline constexpr memory_scope memory_scope_system = memory_scope::system;

/// Only for SYCL's spelling of `atomic_ref`: the compiler finds out where a pointer leads.
namespace access {
enum class address_space { global_space, local_space, private_space, generic_space };
} // namespace access

inline void atomic_fence(memory_order order, memory_scope scope) { fence(order, scope); }

// Every operation ends in these two parameters.
#define VKCC_DETAIL_ORDER memory_order order = Order, memory_scope scope = Scope

/// Atomic operations on a 32- or 64-bit integer, a float, a double or a pointer.
template <class T, memory_order Order = memory_order::relaxed,
          memory_scope Scope = memory_scope::device,
          access::address_space = access::address_space::generic_space>
class atomic_ref {
  static_assert(detail::number<T> || std::is_pointer_v<T>,
                "atomic_ref takes 32- and 64-bit integers, float, double and pointers");
  static_assert(Order != memory_order::acquire && Order != memory_order::release,
                "the default order of an atomic_ref is relaxed, acq_rel or seq_cst");
  static constexpr bool is_pointer = std::is_pointer_v<T>;

public:
  using value_type = T;
  using difference_type = std::conditional_t<is_pointer, std::ptrdiff_t, T>;
  static constexpr std::size_t required_alignment = alignof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_modify_write_order = Order;
  static constexpr memory_order default_read_order =
      Order == memory_order::acq_rel ? memory_order::acquire : Order;
  static constexpr memory_order default_write_order =
      Order == memory_order::acq_rel ? memory_order::release : Order;
  static constexpr memory_scope default_scope = Scope;

  explicit atomic_ref(T &object) : object_(&object) {}
  atomic_ref(const atomic_ref &) = default;
  atomic_ref &operator=(const atomic_ref &) = delete;

  bool is_lock_free() const { return true; }

  T load(memory_order order = default_read_order, memory_scope scope = Scope) const {
    return ordered(order, scope, [&] {
      T value;
      __atomic_load(object_, &value, __ATOMIC_RELAXED);
      return value;
    });
  }
  void store(T value, memory_order order = default_write_order, memory_scope scope = Scope) const {
    ordered(order, scope, [&] {
      __atomic_store(object_, &value, __ATOMIC_RELAXED);
      return value;
    });
  }
  operator T() const { return load(); }
  // NOLINTNEXTLINE(misc-unconventional-assign-operator): as in std::atomic_ref.
  T operator=(T value) const {
    store(value);
    return value;
  }

  T exchange(T value, VKCC_DETAIL_ORDER) const {
    return ordered(order, scope, [&] {
      if constexpr (is_pointer)
        return __atomic_exchange_n(object_, value, __ATOMIC_RELAXED);
      else
        return atomic::exch(object_, value);
    });
  }

  /// Neither form fails spuriously. They compare bits.
  bool compare_exchange_strong(T &expected, T desired, VKCC_DETAIL_ORDER) const {
    return ordered(order, scope, [&] {
      return __atomic_compare_exchange(object_, &expected, &desired, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
    });
  }
  bool compare_exchange_strong(T &expected, T desired, memory_order success, memory_order failure,
                               memory_scope scope = Scope) const {
    return compare_exchange_strong(
        expected, desired, failure == memory_order::relaxed ? success : memory_order::seq_cst,
        scope);
  }
  template <class... Orders>
  bool compare_exchange_weak(T &expected, T desired, Orders... orders) const {
    return compare_exchange_strong(expected, desired, orders...);
  }

  T fetch_add(difference_type operand, VKCC_DETAIL_ORDER) const {
    return ordered(order, scope, [&] {
      if constexpr (is_pointer) {
        T old = load(memory_order::relaxed);
        while (!compare_exchange_strong(old, old + operand, memory_order::relaxed)) {
        }
        return old;
      } else {
        return atomic::add(object_, operand);
      }
    });
  }
  T fetch_sub(difference_type operand, VKCC_DETAIL_ORDER) const {
    if constexpr (is_pointer)
      return fetch_add(-operand, order, scope);
    else
      return ordered(order, scope, [&] { return atomic::sub(object_, operand); });
  }

#define VKCC_DETAIL_FETCH(name, function)                                                          \
  T name(T operand, VKCC_DETAIL_ORDER) const {                                                     \
    return ordered(order, scope, [&] { return atomic::function(object_, operand); });              \
  }
  VKCC_DETAIL_FETCH(fetch_and, bit_and)
  VKCC_DETAIL_FETCH(fetch_or, bit_or)
  VKCC_DETAIL_FETCH(fetch_xor, bit_xor)
  VKCC_DETAIL_FETCH(fetch_min, min)
  VKCC_DETAIL_FETCH(fetch_max, max)
#undef VKCC_DETAIL_FETCH

  T operator+=(difference_type operand) const { return fetch_add(operand) + operand; }
  T operator-=(difference_type operand) const { return fetch_sub(operand) - operand; }
  T operator&=(T operand) const { return fetch_and(operand) & operand; }
  T operator|=(T operand) const { return fetch_or(operand) | operand; }
  T operator^=(T operand) const { return fetch_xor(operand) ^ operand; }
  T operator++() const { return *this += 1; }
  T operator--() const { return *this -= 1; }
  T operator++(int) const { return fetch_add(1); }
  T operator--(int) const { return fetch_sub(1); }

private:
  template <class Access>
  static auto ordered(memory_order order, memory_scope scope, Access relaxed) {
    if (order != memory_order::relaxed && order != memory_order::acquire)
      fence(order, scope);
    const auto result = relaxed();
    if (order != memory_order::relaxed && order != memory_order::release)
      fence(order, scope);
    return result;
  }

  T *object_;
};

#undef VKCC_DETAIL_ORDER

} // namespace vkcc
