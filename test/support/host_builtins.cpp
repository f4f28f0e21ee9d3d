// The compiler's built-ins, for the host.
#include "host_invocation.hpp"

#include <vkcc/detail/builtins.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

using host::position;
using vkcc::detail::op;
using vkcc::detail::scan;

namespace {

unsigned coordinate(unsigned flat, const host::Extent &extent, unsigned axis) {
  for (unsigned faster = 0; faster < axis; ++faster)
    flat /= extent[faster];
  return flat % extent[axis];
}

template <class T> std::uint64_t to_bits(T value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T> T from_bits(std::uint64_t bits) {
  T value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

/// Integers wrap around.
template <class T> auto wrapping(T value) {
  if constexpr (std::is_integral_v<T>)
    return static_cast<std::make_unsigned_t<T>>(value);
  else
    return value;
}

template <class T> T apply(op operation, T a, T b) {
  switch (operation) {
  case op::add:
    return static_cast<T>(wrapping(a) + wrapping(b));
  case op::sub:
    return static_cast<T>(wrapping(a) - wrapping(b));
  case op::mul:
    return static_cast<T>(wrapping(a) * wrapping(b));
  case op::min:
  case op::umin:
    return b < a || std::isnan(a) ? b : a;
  case op::max:
  case op::umax:
    return a < b || std::isnan(a) ? b : a;
  case op::bit_and:
    return from_bits<T>(to_bits(a) & to_bits(b));
  case op::bit_or:
    return from_bits<T>(to_bits(a) | to_bits(b));
  case op::bit_xor:
    return from_bits<T>(to_bits(a) ^ to_bits(b));
  case op::increment:
    return a >= b ? T(0) : static_cast<T>(wrapping(a) + 1);
  case op::decrement:
    return a == 0 || a > b ? b : static_cast<T>(wrapping(a) - 1);
  case op::exchange:
    break;
  }
  return b;
}

template <class T> T identity(op operation) {
  using Limits = std::numeric_limits<T>;
  switch (operation) {
  case op::mul:
    return 1;
  case op::min:
  case op::umin:
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  case op::max:
  case op::umax:
    return Limits::has_infinity ? -Limits::infinity() : Limits::min();
  case op::bit_and:
    return from_bits<T>(~std::uint64_t{0});
  default:
    return 0;
  }
}

unsigned first_lane(host::LaneValues lanes) {
  return std::ranges::find_if(lanes, [](auto lane) { return lane.has_value(); }) - lanes.begin();
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
unsigned __vkcc_local_id(unsigned axis) noexcept {
  return coordinate(position().invocation, position().grid.workgroup, axis);
}
unsigned __vkcc_group_id(unsigned axis) noexcept {
  return coordinate(position().group, position().grid.groups, axis);
}
unsigned __vkcc_local_index() noexcept { return position().invocation; }
unsigned __vkcc_local_size(unsigned axis) noexcept { return position().grid.workgroup[axis]; }
unsigned __vkcc_num_groups(unsigned axis) noexcept { return position().grid.groups[axis]; }

void __vkcc_barrier() noexcept { host::wait_for_workgroup(); }
void __vkcc_barrier(int) noexcept { host::wait_for_workgroup(); }
// All fibers share one thread, whose accesses are in order.
void __vkcc_fence(vkcc::detail::order, vkcc::detail::scope) noexcept {}
void *__vkcc_dynamic_shared() noexcept { return position().dynamic_shared; }

template <class T> T __vkcc_atomic(op operation, T *address, T value) noexcept {
  const T old = *address;
  *address = apply(operation, old, value);
  return old;
}

template <class T> T __vkcc_atomic_cas(T *address, T expected, T desired) noexcept {
  const T old = *address;
  if (to_bits(old) == to_bits(expected))
    *address = desired;
  return old;
}

unsigned __vkcc_subgroup_size() noexcept { return position().subgroup_size; }
unsigned __vkcc_subgroup_lane() noexcept {
  return position().invocation % position().subgroup_size;
}
unsigned __vkcc_subgroup_id() noexcept { return position().invocation / position().subgroup_size; }
void __vkcc_any_subgroup_size() noexcept {}
void __vkcc_subgroup_barrier() noexcept { host::exchange_in_subgroup(0); }

// These need a mask that is not 0.
void __vkcc_warp_sync(unsigned mask) noexcept {
  host::exchange_in_warp(host::WarpOperation::sync, mask, 0);
}

unsigned __vkcc_warp_ballot(bool vote, unsigned mask) noexcept {
  const host::LaneValues lanes = host::exchange_in_warp(host::WarpOperation::ballot, mask, vote);
  unsigned votes = 0;
  for (unsigned lane = 0; lane < lanes.size(); ++lane)
    votes |= lanes[lane].value_or(0) << lane;
  return votes;
}

template <class T> T __vkcc_warp_shuffle(T value, unsigned lane, unsigned mask) noexcept {
  return from_bits<T>(
      host::exchange_in_warp(host::WarpOperation::shuffle, mask, to_bits(value))[lane].value_or(0));
}
template unsigned __vkcc_warp_shuffle(unsigned, unsigned, unsigned) noexcept;
template float __vkcc_warp_shuffle(float, unsigned, unsigned) noexcept;
template std::uint64_t __vkcc_warp_shuffle(std::uint64_t, unsigned, unsigned) noexcept;

bool __vkcc_subgroup_elect() noexcept {
  const unsigned first = first_lane(host::exchange_in_subgroup(0));
  return first == __vkcc_subgroup_lane();
}

bool __vkcc_subgroup_any(bool predicate) noexcept {
  return std::ranges::any_of(host::exchange_in_subgroup(predicate),
                             [](auto lane) { return lane == 1U; });
}

bool __vkcc_subgroup_all(bool predicate) noexcept { return !__vkcc_subgroup_any(!predicate); }

unsigned __vkcc_subgroup_ballot(bool predicate, unsigned word) noexcept {
  const host::LaneValues lanes = host::exchange_in_subgroup(predicate);
  unsigned bits = 0;
  for (unsigned lane = 0; lane < lanes.size(); ++lane)
    if (lane / 32 == word && lanes[lane] == 1U)
      bits |= 1U << lane % 32;
  return bits;
}

template <class T> T __vkcc_subgroup_scan(op operation, scan kind, T value) noexcept {
  host::LaneValues lanes = host::exchange_in_subgroup(to_bits(value));
  if (kind != scan::reduce)
    lanes = lanes.first(__vkcc_subgroup_lane() + (kind == scan::inclusive ? 1 : 0));
  T result = identity<T>(operation);
  for (const auto &lane : lanes)
    if (lane)
      result = apply(operation, result, from_bits<T>(*lane));
  return result;
}

/// A lane that is not here gives an unspecified value; this one is easy to recognise.
template <class T> T __vkcc_subgroup_shuffle(T value, unsigned lane) noexcept {
  const host::LaneValues lanes = host::exchange_in_subgroup(to_bits(value));
  return from_bits<T>(lanes[lane % lanes.size()].value_or(0xdeadbeefdeadbeef));
}

template <class T> T __vkcc_subgroup_first(T value) noexcept {
  const host::LaneValues lanes = host::exchange_in_subgroup(to_bits(value));
  return from_bits<T>(*lanes[first_lane(lanes)]);
}

template <class T> T __vkcc_native_fma(T a, T b, T c) noexcept { return std::fma(a, b, c); }
template <class T> T __vkcc_native_divide(T a, T b) noexcept { return a / b; }
template <class T> T __vkcc_native_sqrt(T x) noexcept { return std::sqrt(x); }
template <class T> T __vkcc_native_rsqrt(T x) noexcept { return 1 / std::sqrt(x); }
template <class T> T __vkcc_native_trunc(T x) noexcept { return std::trunc(x); }
template <class T> T __vkcc_native_roundeven(T x) noexcept { return std::nearbyint(x); }
float __vkcc_native_exp2(float x) noexcept { return std::exp2(x); }
float __vkcc_native_log2(float x) noexcept { return std::log2(x); }
float __vkcc_native_sin(float x) noexcept { return std::sin(x); }
float __vkcc_native_cos(float x) noexcept { return std::cos(x); }

unsigned __vkcc_same_in_mask(unsigned value) noexcept { return value; }
unsigned __vkcc_spec_constant(unsigned, unsigned default_value) noexcept { return default_value; }

#define INSTANTIATE_FOR_NUMBER(T)                                                                  \
  template T __vkcc_atomic(op, T *, T) noexcept;                                                   \
  template T __vkcc_atomic_cas(T *, T, T) noexcept;                                                \
  template T __vkcc_subgroup_shuffle(T, unsigned) noexcept;                                        \
  template T __vkcc_subgroup_first(T) noexcept;

#define INSTANTIATE_FOR_FLOATING(T)                                                                \
  INSTANTIATE_FOR_NUMBER(T)                                                                        \
  template T __vkcc_native_fma(T, T, T) noexcept;                                                  \
  template T __vkcc_native_divide(T, T) noexcept;                                                  \
  template T __vkcc_native_sqrt(T) noexcept;                                                       \
  template T __vkcc_native_rsqrt(T) noexcept;                                                      \
  template T __vkcc_native_trunc(T) noexcept;                                                      \
  template T __vkcc_native_roundeven(T) noexcept;

INSTANTIATE_FOR_NUMBER(int)
INSTANTIATE_FOR_NUMBER(unsigned)
INSTANTIATE_FOR_NUMBER(long)
INSTANTIATE_FOR_NUMBER(unsigned long)
INSTANTIATE_FOR_NUMBER(long long)
INSTANTIATE_FOR_NUMBER(unsigned long long)
INSTANTIATE_FOR_FLOATING(float)
INSTANTIATE_FOR_FLOATING(double)
template int __vkcc_subgroup_scan(op, scan, int) noexcept;
template unsigned __vkcc_subgroup_scan(op, scan, unsigned) noexcept;
template float __vkcc_subgroup_scan(op, scan, float) noexcept;
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
