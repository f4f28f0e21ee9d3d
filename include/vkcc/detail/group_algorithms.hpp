// SYCL's group functions and algorithms. Part of <vkcc/group.hpp>.
#pragma once

#include "group_types.hpp"
#include "operators.hpp"

namespace vkcc {
namespace detail {

template <class T>
concept any_group = is_group_v<T>;

template <int N> auto team_of(group<N>) { return workgroup_team<256>{library_scratch()}; }
inline subgroup_team team_of(sub_group) { return {}; }

/// The linear id for `member`, which is a number or an `id`.
template <class Group, class Id> unsigned rank_of(Group g, const Id &member) {
  if constexpr (std::is_convertible_v<Id, std::size_t>)
    return static_cast<unsigned>(member);
  else
    return static_cast<unsigned>(
        item<Group::dimensions>(member, g.get_local_range()).get_linear_id());
}

template <class Op, class T> constexpr T required_identity() {
  static_assert(has_known_identity_v<Op, T>,
                "this operator has no known identity for this type; pass an initial value");
  if constexpr (has_known_identity_v<Op, T>)
    return known_identity_v<Op, T>;
  else
    __builtin_unreachable();
}

template <class Pointer> using pointee = std::remove_cvref_t<decltype(*std::declval<Pointer>())>;

template <class Pointer> unsigned length_of(Pointer first, Pointer last) {
  return static_cast<unsigned>(last - first);
}

/// The consecutive elements that one member of a team takes.
struct share {
  unsigned begin, end;

  /// Divides those from `first` to `last` into shares of `each`.
  share(unsigned rank, unsigned first, unsigned last, unsigned each)
      : begin(lesser(first + rank * each, last)), end(lesser(begin + each, last)) {}

  /// An empty share gives the element before it, which comes too late in a scan to matter.
  template <class T, class Pointer, class Combine> T fold(Pointer in, Combine &combine) const {
    T sum = static_cast<T>(in[lesser(begin, end - 1)]);
    for (unsigned i = begin + 1; i < end; ++i)
      sum = combine(sum, static_cast<T>(in[i]));
    return sum;
  }
};

/// `count` is not zero.
template <class T, class Team, class Pointer, class Combine>
T reduce_range(const Team &team, Pointer in, unsigned count, Combine combine) {
  if constexpr (is_known<Combine>) {
    // The order does not matter, so neighbours read neighbouring elements.
    constexpr T identity = Combine::template identity<T>();
    T sum = identity;
    for (unsigned i = team.rank(); i < count; i += team.size())
      sum = combine(sum, static_cast<T>(in[i]));
    return team.template scan<scan::reduce>(sum, combine).value;
  } else {
    const unsigned each = (count - 1) / team.size() + 1;
    const T sum = share(team.rank(), 0, count, each).fold<T>(in, combine);
    return team.broadcast(team.template scan<scan::inclusive>(sum, combine).value,
                          (count - 1) / each);
  }
}

/// Goes through the range in tiles. `carry` is all that comes before the next one.
template <scan Kind, class Team, class In, class Out, class T, class Combine>
Out scan_range(const Team &team, In in, unsigned count, Out out, running<T> carry,
               Combine combine) {
  const unsigned tile = 8 * team.size();
  for (unsigned base = 0; base < count; base += tile) {
    const unsigned length = lesser(count - base, tile);
    const share own(team.rank(), base, base + length, (length - 1) / team.size() + 1);
    const scanned<T> before =
        team.template scan<scan::exclusive>(own.fold<T>(in, combine), combine);
    if (!before.first)
      carry.append(before.value, combine);
    for (unsigned i = own.begin; i < own.end; ++i) {
      const T previous = carry.value;
      carry.append(static_cast<T>(in[i]), combine);
      out[i] = static_cast<pointee<Out>>(Kind == scan::exclusive ? previous : carry.value);
    }
    if (count - base > tile)
      carry = {team.broadcast(carry.value, team.size() - 1), true};
  }
  team.sync();
  return out + count;
}

} // namespace detail

/// Waits for the group, whose earlier writes are then visible within `scope`.
template <detail::any_group Group>
void group_barrier(Group g, memory_scope scope = Group::fence_scope) {
  if (scope > Group::fence_scope)
    fence(memory_order::acq_rel, scope);
  detail::team_of(g).sync();
  if (scope > Group::fence_scope)
    fence(memory_order::acq_rel, scope);
}

/// `x` of one member, which all name alike, by its linear id or its `id`.
template <detail::any_group Group, class T, class Id = typename Group::id_type>
T group_broadcast(Group g, T x, Id member) {
  return detail::team_of(g).broadcast(x, detail::rank_of(g, member));
}
/// `x` of the leader.
template <detail::any_group Group, class T> T group_broadcast(Group g, T x) {
  return group_broadcast(g, x, 0U);
}

/// `x` of the member that each names. These four give a member its own `x` if there is none such.
template <detail::any_group Group, class T, class Id = typename Group::id_type>
T select_from_group(Group g, T x, Id member) {
  return detail::team_of(g).select(x, detail::rank_of(g, member));
}
/// `x` of the member whose linear id is higher by `delta`.
template <detail::any_group Group, class T> T shift_group_left(Group g, T x, unsigned delta = 1) {
  const auto team = detail::team_of(g);
  return team.select(x, team.rank() + detail::lesser(delta, team.size()));
}
/// `x` of the member whose linear id is lower by `delta`.
template <detail::any_group Group, class T> T shift_group_right(Group g, T x, unsigned delta = 1) {
  const auto team = detail::team_of(g);
  return team.select(x, team.rank() - detail::lesser(delta, team.size()));
}
/// `x` of the member whose linear id differs in the bits of `mask`.
template <detail::any_group Group, class T> T permute_group_by_xor(Group g, T x, unsigned mask) {
  const auto team = detail::team_of(g);
  return team.select(x, team.rank() ^ mask);
}

/// Votes, on a condition or on `predicate(x)`.
template <detail::any_group Group> bool any_of_group(Group g, bool condition) {
  return detail::team_of(g).any(condition);
}
template <detail::any_group Group> bool all_of_group(Group g, bool condition) {
  return !any_of_group(g, !condition);
}
template <detail::any_group Group> bool none_of_group(Group g, bool condition) {
  return !any_of_group(g, condition);
}
template <detail::any_group Group, class T, class Predicate>
bool any_of_group(Group g, T x, Predicate predicate) {
  return any_of_group(g, static_cast<bool>(predicate(x)));
}
template <detail::any_group Group, class T, class Predicate>
bool all_of_group(Group g, T x, Predicate predicate) {
  return all_of_group(g, static_cast<bool>(predicate(x)));
}
template <detail::any_group Group, class T, class Predicate>
bool none_of_group(Group g, T x, Predicate predicate) {
  return !any_of_group(g, x, predicate);
}

/// The same over a range, which all members name alike.
template <detail::any_group Group, class Pointer, class Predicate>
bool joint_any_of(Group g, Pointer first, Pointer last, Predicate predicate) {
  const auto team = detail::team_of(g);
  const unsigned count = detail::length_of(first, last);
  bool found = false;
  for (unsigned i = team.rank(); i < count && !found; i += team.size())
    found = static_cast<bool>(predicate(first[i]));
  return team.any(found);
}
template <detail::any_group Group, class Pointer, class Predicate>
bool joint_all_of(Group g, Pointer first, Pointer last, Predicate predicate) {
  return !joint_any_of(g, first, last, [&](auto &&x) { return !predicate(x); });
}
template <detail::any_group Group, class Pointer, class Predicate>
bool joint_none_of(Group g, Pointer first, Pointer last, Predicate predicate) {
  return !joint_any_of(g, first, last, predicate);
}

// From here on, values are combined in the order of the linear ids or of the range, after `init`,
// and in the type of `init` if there is one.

/// The result over all members.
template <detail::any_group Group, class T, class Op> T reduce_over_group(Group g, T x, Op op) {
  return detail::team_of(g).template scan<detail::scan::reduce>(x, detail::combiner<T>(op)).value;
}
template <detail::any_group Group, class V, class T, class Op>
T reduce_over_group(Group g, V x, T init, Op op) {
  return detail::scan_from<detail::scan::reduce>(detail::team_of(g), init, static_cast<T>(x),
                                                 detail::combiner<T>(op));
}

/// The result over the members before this one.
template <detail::any_group Group, class V, class T, class Op>
T exclusive_scan_over_group(Group g, V x, T init, Op op) {
  return detail::scan_from<detail::scan::exclusive>(detail::team_of(g), init, static_cast<T>(x),
                                                    detail::combiner<T>(op));
}
template <detail::any_group Group, class T, class Op>
T exclusive_scan_over_group(Group g, T x, Op op) {
  return exclusive_scan_over_group(g, x, detail::required_identity<Op, T>(), op);
}

/// The result over the members up to this one.
template <detail::any_group Group, class T, class Op>
T inclusive_scan_over_group(Group g, T x, Op op) {
  const auto team = detail::team_of(g);
  return team.template scan<detail::scan::inclusive>(x, detail::combiner<T>(op)).value;
}
template <detail::any_group Group, class V, class Op, class T>
T inclusive_scan_over_group(Group g, V x, Op op, T init) {
  return detail::scan_from<detail::scan::inclusive>(detail::team_of(g), init, static_cast<T>(x),
                                                    detail::combiner<T>(op));
}

/// The result over a range, for all members.
template <detail::any_group Group, class Pointer, class T, class Op>
T joint_reduce(Group g, Pointer first, Pointer last, T init, Op op) {
  const unsigned count = detail::length_of(first, last);
  if (count == 0)
    return init;
  auto combine = detail::combiner<T>(op);
  return combine(init, detail::reduce_range<T>(detail::team_of(g), first, count, combine));
}
/// An empty range gives the operator's identity, and is an error if that is not known.
template <detail::any_group Group, class Pointer, class Op>
detail::pointee<Pointer> joint_reduce(Group g, Pointer first, Pointer last, Op op) {
  using T = detail::pointee<Pointer>;
  if constexpr (has_known_identity_v<Op, T>) {
    return joint_reduce(g, first, last, known_identity_v<Op, T>, op);
  } else {
    VKCC_DETAIL_REQUIRE(first != last, "joint_reduce of an empty range needs an initial value");
    return detail::reduce_range<T>(detail::team_of(g), first, detail::length_of(first, last),
                                   detail::combiner<T>(op));
  }
}

/// Scans of a range into `out`, which may be `first`. They return the end of the output, which the
/// whole group can then read.
template <detail::any_group Group, class In, class Out, class T, class Op>
Out joint_exclusive_scan(Group g, In first, In last, Out out, T init, Op op) {
  return detail::scan_range<detail::scan::exclusive>(
      detail::team_of(g), first, detail::length_of(first, last), out,
      detail::running<T>{init, true}, detail::combiner<T>(op));
}
template <detail::any_group Group, class In, class Out, class Op>
Out joint_exclusive_scan(Group g, In first, In last, Out out, Op op) {
  return joint_exclusive_scan(g, first, last, out,
                              detail::required_identity<Op, detail::pointee<Out>>(), op);
}
template <detail::any_group Group, class In, class Out, class Op, class T>
Out joint_inclusive_scan(Group g, In first, In last, Out out, Op op, T init) {
  return detail::scan_range<detail::scan::inclusive>(
      detail::team_of(g), first, detail::length_of(first, last), out,
      detail::running<T>{init, true}, detail::combiner<T>(op));
}
template <detail::any_group Group, class In, class Out, class Op>
Out joint_inclusive_scan(Group g, In first, In last, Out out, Op op) {
  using T = detail::pointee<Out>;
  constexpr unsigned zeros[detail::words_in<T>] = {};
  return detail::scan_range<detail::scan::inclusive>(
      detail::team_of(g), first, detail::length_of(first, last), out,
      detail::running<T>{detail::load_words<T>(zeros)}, detail::combiner<T>(op));
}

} // namespace vkcc
