// Operations among the lanes of a subgroup that reach them together. Part of <vkcc/kernel.hpp>.
#pragma once

#include "grid.hpp"
#include "lanes.hpp"

namespace vkcc::detail {

template <op Op, scan Kind, class T> T scan_numbers(T value) {
  static_assert(number<T> || small_integer<T>, "subgroup arithmetic takes integers, float, double");
  const T result = scan_lanes<Kind>(subgroup_lanes{}, value, known<Op>{});
  if constexpr (Kind == scan::exclusive &&
                !(has_instruction<Kind, known<Op>> && one_of<T, int, unsigned, float>)) {
    constexpr T identity = known<Op>::template identity<T>();
    return subgroup_lanes{}.first() ? identity : result;
  } else {
    return result;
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
