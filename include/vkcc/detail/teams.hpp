// The collectives of a workgroup and of a subgroup, behind one interface: a *team* has `rank`,
// `size`, `sync`, `any`, `broadcast`, `select` and `scan`.
#pragma once

#include "scratch.hpp"

namespace vkcc::detail {

inline unsigned workgroup_size() {
  return __vkcc_local_size(0) * __vkcc_local_size(1) * __vkcc_local_size(2);
}

/// Unlike a full barrier, it need not wait for stores to buffers.
inline void shared_barrier() { __vkcc_barrier(0); }

constexpr unsigned lesser(unsigned a, unsigned b) { return b < a ? b : a; }

/// Room for a value from each subgroup of a GPU's workgroup.
template <class T> using scan_storage = scratch<lesser(32 * words_in<T>, 256)>;

/// What a member gets from a scan.
template <class T> struct scanned {
  T value;    ///< unspecified for the first member in an exclusive scan
  bool first; ///< no member comes before this one
};

/// The same, with the result over all members, which has the same bits in each.
template <class T> struct scanned_with_total : scanned<T> {
  T total;
};

/// Combines values in order, of which there may be none so far.
template <class T> struct running {
  T value;
  bool any = false;

  template <class Combine> void append(const T &next, Combine &combine) {
    value = any ? combine(value, next) : next;
    any = true;
  }
};

/// Scans or reduces over the invocations that have not returned, in the order of their flat index.
///
/// Each set of lanes scans its own values and posts their total, and then each combines the totals.
/// That takes two barriers for every 32 sets. A set whose lanes have all returned posts nothing, so
/// those that do post flip their bit in a word, and the difference tells which slots are fresh.
template <scan Kind, class Lanes, unsigned Words, class T, class Combine>
scanned_with_total<T> scan_workgroup(Lanes lanes, scratch<Words> &memory, T value,
                                     Combine combine) {
  __vkcc_any_subgroup_size();
  const T own = scan_lanes<Kind>(lanes, value, combine);
  const bool first = lanes.first();
  T sum = own;
  bool posts = first;
  if constexpr (Kind != scan::reduce)
    posts = lanes.lane() == lanes.last();
  if constexpr (Kind == scan::exclusive)
    sum = first ? value : combine(own, value);
  const bool incomplete = is_known<Combine> && !lanes.full();

  board<T, Words> totals(memory);
  constexpr unsigned batch = lesser(board<T, Words>::slots, 32);
  const unsigned sets = (workgroup_size() + lanes.width() - 1) / lanes.width();
  running<T> all{value}, before{value};
  unsigned base = 0;
  do {
    const unsigned slot = lanes.id() - base;
    const unsigned was_posted = memory.posted, was_incomplete = memory.incomplete;
    totals.post(sum, posts && slot < batch ? slot : ~0U, [&] {
      __vkcc_atomic(op::bit_xor, &memory.posted, 1U << slot);
      if (incomplete)
        __vkcc_atomic(op::bit_xor, &memory.incomplete, 1U << slot);
    });
    unsigned fresh = memory.posted ^ was_posted;

    if constexpr (is_known<Combine>) {
      // A lane for each total. All sets must take the same way, or they would round differently.
      if (sets <= lesser(batch, lanes.width()) && memory.incomplete == was_incomplete) {
        constexpr T identity = Combine::template identity<T>();
        const unsigned lane = lanes.lane();
        const T total = lane < sets && (fresh >> lane & 1) != 0 ? totals.read(lane) : identity;
        all.value = scan_lanes<scan::reduce>(lanes, total, combine);
        if constexpr (Kind != scan::reduce)
          before.value = scan_lanes<scan::reduce>(lanes, lane < slot ? total : identity, combine);
        before.any = (fresh & ((1U << slot) - 1)) != 0;
        fresh = 0;
      }
    }
    for (; fresh != 0; fresh &= fresh - 1) {
      const auto next = static_cast<unsigned>(__builtin_ctz(fresh));
      if (next == slot)
        before = all;
      all.append(totals.read(next), combine);
    }
    base += batch;
  } while (base < sets);

  const bool very_first = first && !before.any;
  if constexpr (Kind == scan::reduce)
    return {{all.value, very_first}, all.value};
  if (Kind == scan::inclusive || !first)
    before.append(own, combine);
  return {{before.value, very_first}, all.value};
}

template <unsigned Words> struct workgroup_team {
  scratch<Words> &memory;

  unsigned rank() const { return __vkcc_local_index(); }
  unsigned size() const { return workgroup_size(); }
  void sync() const { __vkcc_barrier(); }

  template <detail::scan Kind, class T, class Combine>
  scanned_with_total<T> scan(T value, Combine combine) const {
    return scan_workgroup<Kind>(subgroup_lanes{}, memory, value, combine);
  }

  bool any(bool predicate) const {
    return scan<detail::scan::reduce>(predicate, known<op::bit_or>{}).value;
  }

  /// `from` is the same for all members.
  template <class T> T broadcast(T value, unsigned from) const {
    board<T, Words> values(memory);
    values.post(value, rank() == from ? 0 : ~0U);
    return values.read(0);
  }

  /// The value of member `from`, or one's own if there is none such.
  template <class T> T select(T value, unsigned from) const {
    board<T, Words> values(memory);
    T result = value;
    for (unsigned base = 0; base < size(); base += values.slots) {
      values.post(value, rank() - base);
      if (from < size() && from - base < values.slots)
        result = values.read(from - base);
    }
    return result;
  }
};

template <unsigned Words> workgroup_team(scratch<Words> &) -> workgroup_team<Words>;

struct subgroup_team {
  unsigned rank() const { return __vkcc_subgroup_lane(); }
  /// The last subgroup of a workgroup may be smaller than the others.
  unsigned size() const {
    const unsigned width = __vkcc_subgroup_size();
    return lesser(width, workgroup_size() - __vkcc_subgroup_id() * width);
  }
  void sync() const { __vkcc_subgroup_barrier(); }

  template <detail::scan Kind, class T, class Combine>
  scanned<T> scan(T value, Combine combine) const {
    return {scan_lanes<Kind>(subgroup_lanes{}, value, combine), subgroup_lanes{}.first()};
  }

  bool any(bool predicate) const { return __vkcc_subgroup_any(predicate); }
  template <class T> T broadcast(T value, unsigned from) const { return shuffle(value, from); }
  template <class T> T select(T value, unsigned from) const {
    return shuffle(value, from < size() ? from : rank());
  }
};

/// A scan in which `init` comes before the first member.
template <scan Kind, class Team, class T, class Combine>
T scan_from(const Team &team, T init, T value, Combine combine) {
  const scanned<T> result = team.template scan<Kind>(value, combine);
  return Kind == scan::exclusive && result.first ? init : combine(init, result.value);
}

} // namespace vkcc::detail
