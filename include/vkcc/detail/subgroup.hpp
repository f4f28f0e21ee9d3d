// Operations among the lanes of a subgroup that reach them together. Part of <vkcc/kernel.hpp>.
#pragma once

#include "grid.hpp"
#include "traits.hpp"

namespace vkcc::detail {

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
    constexpr unsigned count = (sizeof(T) + 3) / 4;
    unsigned words[count] = {};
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

/// A scan with any associative operation, in lane order. Lanes may be missing, so each lane follows
/// a link to the one before it, and doubles the link's reach in every round.
template <class T, class Combine> T scan_lanes(scan kind, T value, T identity, Combine combine) {
  const unsigned lane = __vkcc_subgroup_lane();
  const unsigned before = __vkcc_subgroup_scan(op::umax, scan::exclusive, lane + 1); // 0: none
  unsigned link = before;
  for (unsigned reach = 1; reach < __vkcc_subgroup_size(); reach *= 2) {
    const unsigned from = link != 0 ? link - 1 : lane;
    const T earlier = shuffle(value, from);
    value = link != 0 ? combine(earlier, value) : value;
    link = shuffle(link, from);
  }
  if (kind == scan::inclusive)
    return value;
  if (kind == scan::reduce)
    return shuffle(value, __vkcc_subgroup_scan(op::umax, scan::reduce, lane));
  const T earlier = shuffle(value, before != 0 ? before - 1 : lane);
  return before != 0 ? earlier : identity;
}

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
  else
    return static_cast<T>(~highest<T>());
}

template <op Op, class T> T combine(T a, T b) {
  if constexpr (Op == op::add)
    return static_cast<T>(a + b);
  else if constexpr (Op == op::mul)
    return static_cast<T>(a * b);
  else // As in the native instructions, a NaN loses.
    return (Op == op::min ? b < a : a < b) || a != a ? b : a;
}

template <op Op, scan Kind, class T> T scan_numbers(T value) {
  static_assert(number<T> || small_integer<T>, "subgroup arithmetic takes integers, float, double");
  if constexpr (one_of<T, int, unsigned, float>) {
    constexpr op as_unsigned = Op == op::min ? op::umin : Op == op::max ? op::umax : Op;
    return __vkcc_subgroup_scan(is_unsigned<T> ? as_unsigned : Op, Kind, value);
  } else {
    constexpr T identity = Op == op::min   ? highest<T>()
                           : Op == op::max ? lowest<T>()
                                           : static_cast<T>(Op == op::mul);
    return scan_lanes(Kind, value, identity, [](T a, T b) { return combine<Op>(a, b); });
  }
}

} // namespace vkcc::detail

namespace vkcc::subgroup {

/// The number of lanes in a full subgroup.
inline unsigned size() { return __vkcc_subgroup_size(); }
/// This invocation's position in its subgroup.
inline unsigned lane() { return __vkcc_subgroup_lane(); }
/// This subgroup's position in its workgroup.
inline unsigned id() { return __vkcc_subgroup_id(); }
/// The number of subgroups in a workgroup, a partial one included.
inline unsigned count() {
  return (local_size(0) * local_size(1) * local_size(2) + size() - 1) / size();
}
/// Makes the earlier writes of the lanes that are here visible to each other.
inline void barrier() { __vkcc_subgroup_barrier(); }

/// True in the lowest lane that is here.
inline bool elect() { return __vkcc_subgroup_elect(); }
inline bool any(bool predicate) { return __vkcc_subgroup_any(predicate); }
inline bool all(bool predicate) { return __vkcc_subgroup_all(predicate); }

/// A set of up to 128 lanes.
struct mask {
  unsigned words[4];

  bool test(unsigned lane) const { return (words[lane / 32] >> lane % 32 & 1) != 0; }
  unsigned count() const {
    return static_cast<unsigned>(__builtin_popcount(words[0]) + __builtin_popcount(words[1]) +
                                 __builtin_popcount(words[2]) + __builtin_popcount(words[3]));
  }
  /// Lanes 0 to 63.
  operator unsigned long long() const {
    return words[0] | static_cast<unsigned long long>(words[1]) << 32;
  }
};

/// The lanes that are here with `predicate` true.
inline mask ballot(bool predicate) {
  return {{__vkcc_subgroup_ballot(predicate, 0), __vkcc_subgroup_ballot(predicate, 1),
           __vkcc_subgroup_ballot(predicate, 2), __vkcc_subgroup_ballot(predicate, 3)}};
}
inline unsigned ballot_count(bool predicate) { return ballot(predicate).count(); }

/// The value in lane `from`, which must be here.
template <class T> T shuffle(T value, unsigned from) { return detail::shuffle(value, from); }
template <class T> T broadcast(T value, unsigned from) { return detail::shuffle(value, from); }
/// The value in the lowest lane that is here.
template <class T> T broadcast_first(T value) {
  return detail::move_between_lanes(value, [](auto part) { return __vkcc_subgroup_first(part); });
}
/// The next three give a lane its own value if the other lane is outside the subgroup.
template <class T> T shuffle_xor(T value, unsigned bits) {
  return shuffle(value, bits < size() ? lane() ^ bits : lane());
}
template <class T> T shuffle_up(T value, unsigned delta) {
  return shuffle(value, delta <= lane() ? lane() - delta : lane());
}
template <class T> T shuffle_down(T value, unsigned delta) {
  return shuffle(value, delta < size() - lane() ? lane() + delta : lane());
}

#define VKCC_DETAIL_SCANS(name, operation)                                                         \
  template <class T> T name(T value) {                                                             \
    return detail::scan_numbers<detail::op::operation, detail::scan::reduce>(value);               \
  }                                                                                                \
  template <class T> T inclusive_##name(T value) {                                                 \
    return detail::scan_numbers<detail::op::operation, detail::scan::inclusive>(value);            \
  }                                                                                                \
  template <class T> T exclusive_##name(T value) {                                                 \
    return detail::scan_numbers<detail::op::operation, detail::scan::exclusive>(value);            \
  }

/// `sum`, `prod`, `min` and `max` over the lanes that are here, each also as `inclusive_…` and
/// `exclusive_…` over the lanes up to this one.
VKCC_DETAIL_SCANS(sum, add)
VKCC_DETAIL_SCANS(prod, mul)
VKCC_DETAIL_SCANS(min, min)
VKCC_DETAIL_SCANS(max, max)

#undef VKCC_DETAIL_SCANS

} // namespace vkcc::subgroup
