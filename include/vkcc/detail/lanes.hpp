// The one scan among lanes, on which every collective of the library is built.
//
// It works on any *lanes* object: a set of invocations, with gaps or without, that can read each
// other's values. Such an object has the members of `subgroup_lanes`.
#pragma once

#include "builtins.hpp"
#include "traits.hpp"

namespace vkcc::detail {

template <class T> inline constexpr unsigned words_in = (sizeof(T) + 3) / 4;

/// Applies `move`, which takes a number from another lane, to any trivially copyable value.
template <class T, class Move>
VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.moves_bytes"))
T move_between_lanes(T value, Move move) {
  static_assert(__is_trivially_copyable(T), "only trivially copyable types move between lanes");
  if constexpr (number<T>) {
    return move(value);
  } else if constexpr (small_integer<T>) {
    return static_cast<T>(move(static_cast<int>(value)));
  } else {
    unsigned words[words_in<T>] = {};
    __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(T));
    for (unsigned &word : words)
      word = move(word);
    __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
    return value;
  }
}

template <class T> T shuffle(T value, unsigned lane) {
  return move_between_lanes(value, [=](auto part) { return __vkcc_subgroup_shuffle(part, lane); });
}

/// The lanes of this subgroup that are here together. All of them must make each call.
struct subgroup_lanes {
  /// Whether the device's subgroup arithmetic involves just these lanes.
  static constexpr bool native = true;

  /// The number of lanes if none is missing.
  unsigned width() const { return __vkcc_subgroup_size(); }
  unsigned lane() const { return __vkcc_subgroup_lane(); }
  /// Which set of `width()` invocations this is, in the workgroup.
  unsigned id() const { return __vkcc_subgroup_id(); }
  /// Whether no lane is missing.
  bool full() const { return __vkcc_subgroup_scan(op::add, scan::reduce, 1U) == width(); }
  /// Whether this is the lowest lane.
  bool first() const { return __vkcc_subgroup_elect(); }
  /// The highest lane.
  unsigned last() const { return __vkcc_subgroup_scan(op::umax, scan::reduce, lane()); }
  /// One more than the nearest lower lane, or 0 if there is none.
  unsigned link() const { return link_in<3>(link_in<2>(link_in<1>(link_in<0>(0)))); }
  template <class T> T shuffle(T value, unsigned from) const {
    return detail::shuffle(value, from);
  }

private:
  /// The link among the lanes of one word of the ballot, or `lower` if none is there.
  template <unsigned Word> unsigned link_in(unsigned lower) const {
    const unsigned own = lane() / 32, here = __vkcc_subgroup_ballot(true, Word);
    const unsigned below = here & (own > Word ? ~0U : own == Word ? (1U << lane() % 32) - 1 : 0);
    return below != 0 && 32 * Word < width()
               ? 32 * (Word + 1) - static_cast<unsigned>(__builtin_clz(below))
               : lower;
  }
};

template <class T> constexpr T highest() {
  if constexpr (floating<T>)
    return static_cast<T>(__builtin_inff());
  else if constexpr (is_unsigned<T>)
    return static_cast<T>(-1);
  else
    return static_cast<T>(~0ULL >> (65 - 8 * sizeof(T)));
}

template <class T> constexpr T lowest() {
  if constexpr (floating<T>)
    return -highest<T>();
  else if constexpr (is_unsigned<T>)
    return 0;
  else
    return static_cast<T>(~highest<T>());
}

/// An operation on numbers that devices have instructions for: `add` to `max`, or a bitwise one.
template <op Op> struct known {
  static constexpr op code = Op;

  template <class T> static constexpr T identity() {
    if constexpr (Op == op::min)
      return highest<T>();
    else if constexpr (Op == op::max)
      return lowest<T>();
    else
      return static_cast<T>(Op == op::bit_and ? -1 : Op == op::mul ? 1 : 0);
  }

  template <class T> constexpr T operator()(T a, T b) const {
    if constexpr (Op == op::add)
      return static_cast<T>(a + b);
    else if constexpr (Op == op::bit_and || (Op == op::mul && same<T, bool>))
      return static_cast<T>(a & b);
    else if constexpr (Op == op::mul)
      return static_cast<T>(a * b);
    else if constexpr (Op == op::bit_or)
      return static_cast<T>(a | b);
    else if constexpr (Op == op::bit_xor)
      return static_cast<T>(a ^ b);
    else // As in the native instructions, a NaN loses.
      return (Op == op::min ? b < a : a < b) || a != a ? b : a;
  }
};

template <class Combine> inline constexpr bool is_known = false;
template <op Op> inline constexpr bool is_known<known<Op>> = true;

/// Whether all devices have an instruction for this on 32-bit numbers.
template <scan Kind, class Combine> inline constexpr bool has_instruction = false;
template <scan Kind, op Op>
inline constexpr bool has_instruction<Kind, known<Op>> =
    Kind == scan::reduce || Op == op::add || Op == op::mul;

/// What the built-ins call `operation` on a T.
template <class T> constexpr op with_sign_of(op operation) {
  if (is_unsigned<T> && (operation == op::min || operation == op::max))
    return operation == op::min ? op::umin : op::umax;
  return operation;
}

/// Scans or reduces in lane order, with any associative `combine`. It needs no identity, so an
/// exclusive scan leaves an unspecified value in the first lane.
template <scan Kind, class Lanes, class T, class Combine>
T scan_lanes(Lanes lanes, T value, Combine combine) {
  constexpr bool native = Lanes::native && has_instruction<Kind, Combine>;
  if constexpr (native && one_of<T, int, unsigned, float>) {
    constexpr op code = with_sign_of<T>(Combine::code);
    return __vkcc_subgroup_scan(code, Kind, value);
  } else if constexpr (native && small_integer<T>) {
    return static_cast<T>(scan_lanes<Kind>(lanes, static_cast<int>(value), combine));
  } else {
    // Each lane follows a link to the one before it, and doubles the link's reach in every round.
    const unsigned lane = lanes.lane(), nearest = lanes.link();
    unsigned link = nearest;
    for (unsigned reach = 1; reach < lanes.width(); reach *= 2) {
      const unsigned from = link != 0 ? link - 1 : lane;
      const T earlier = lanes.shuffle(value, from);
      if (link != 0)
        value = combine(earlier, value);
      link = lanes.shuffle(link, from);
    }
    if constexpr (Kind == scan::reduce)
      return lanes.shuffle(value, lanes.last());
    else if constexpr (Kind == scan::exclusive)
      return lanes.shuffle(value, nearest != 0 ? nearest - 1 : lane);
    else
      return value;
  }
}

} // namespace vkcc::detail
