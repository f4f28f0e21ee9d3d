// The kernels that reduce and scan whole buffers. Part of <vkcc/device_algorithms.hpp>.
#pragma once

#include "../block.hpp"
#include "../group.hpp"
#include "tiles.hpp"

namespace vkcc::detail {

struct unchanged {
  template <class T> T operator()(const T &value) const { return value; }
};

/// A workgroup's tile in shared memory. Neighbours move neighbouring elements in and out, and then
/// each thread works on a run of its own, which keeps the order.
template <class T, class Op> class tile {
  static constexpr unsigned items = scan_items<T>, size = scan_tile<T>;

public:
  template <class In, class Transform>
  tile(const In *in, unsigned available, const Transform &transform)
      : count_(lesser(available, size)) {
    shared_barrier();
    // A tile is filled up with its last element, which comes too late to matter in a scan.
    each(size, [&](unsigned at) {
      shared().values[at] = static_cast<T>(transform(in[full() ? at : lesser(at, count_ - 1)]));
    });
    shared_barrier();
  }

  bool full() const { return count_ == size; }

  /// The total is right only if the tile is full.
  scanned_with_total<T> scan_runs() const {
    T sum = run()[0];
    VKCC_DETAIL_UNROLL
    for (unsigned i = 1; i < items; ++i)
      sum = combine(sum, run()[i]);
    return workgroup_team{shared().totals}.template scan<scan::exclusive>(sum, combiner<T>(Op{}));
  }

  /// Scans in place. `carry` is all that comes before the tile.
  void finish_scan(const scanned<T> &before, running<T> carry, bool exclusive) const {
    if (!before.first)
      carry.append(before.value, combine);
    VKCC_DETAIL_UNROLL
    for (unsigned i = 0; i < items; ++i) {
      const T previous = carry.value;
      carry.append(run()[i], combine);
      run()[i] = exclusive ? previous : carry.value;
    }
    shared_barrier();
  }

  T total() const {
    const scanned_with_total<T> sums = scan_runs();
    if (full())
      return sums.total;
    finish_scan(sums, {sums.total}, false);
    return shared().values[count_ - 1];
  }

  void store(T *out) const {
    each(count_, [&](unsigned at) { out[at] = shared().values[at]; });
  }

  static T combine(T a, T b) { return combiner<T>(Op{})(a, b); }

private:
  struct memory {
    T values[size];
    scan_storage<T> totals;
  };

  static memory &shared() {
    VKCC_SHARED room_for<memory> one;
    return one.value;
  }
  static T *run() { return shared().values + __vkcc_local_index() * items; }
  /// Visits the positions below `end`, or all of a full tile.
  template <class Visit> void each(unsigned end, Visit visit) const {
    if (full()) {
      VKCC_DETAIL_UNROLL
      for (unsigned i = 0; i < items; ++i)
        visit(i * scan_threads + __vkcc_local_index());
    } else {
      VKCC_DETAIL_NO_UNROLL
      for (unsigned at = __vkcc_local_index(); at < end; at += scan_threads)
        visit(at);
    }
  }

  unsigned count_;
};

/// `count` is not zero.
template <class T, class Op, class In, class Transform>
T fold_range(const In *in, unsigned count, const Transform &transform) {
  if constexpr (known_on<Op, T>) {
    // The order does not matter. Loads in batches keep the memory busy.
    constexpr unsigned batch = 16;
    const auto combine = combiner<T>(Op{});
    T sum = known_identity_v<Op, T>;
    unsigned at = __vkcc_local_index();
    for (; at + (batch - 1) * scan_threads < count; at += batch * scan_threads) {
      VKCC_DETAIL_UNROLL
      for (unsigned i = 0; i < batch; ++i)
        sum = combine(sum, static_cast<T>(transform(in[at + i * scan_threads])));
    }
    for (; at < count; at += scan_threads)
      sum = combine(sum, static_cast<T>(transform(in[at])));
    return reduce_over_group(this_work_group(), sum, Op{});
  } else {
    room_for<T> none;
    running<T> sum{none.value};
    for (unsigned base = 0; base < count; base += scan_tile<T>)
      sum.append(tile<T, Op>(in + base, count - base, transform).total(), tile<T, Op>::combine);
    return sum.value;
  }
}

/// Each workgroup reduces one chunk, which is not empty.
template <class In, class T, class Transform, class Op = plus<>>
VKCC_WORKGROUP(scan_threads)
void fold(const In *in, unsigned count, unsigned chunk, T *partials, Transform transform) {
  const unsigned first = group_id(0) * chunk;
  const T sum = fold_range<T, Op>(in + first, lesser(count - first, chunk), transform);
  if (local_id(0) == 0)
    partials[group_id(0)] = sum;
}

template <class T, class Op = plus<>>
VKCC_WORKGROUP(scan_threads)
void finish(const T *partials, unsigned count, T init, T *result) {
  if (count != 0)
    init = tile<T, Op>::combine(init, fold_range<T, Op>(partials, count, unchanged{}));
  if (local_id(0) == 0)
    *result = init;
}

/// Each workgroup scans one chunk, given the totals of the others. None waits for another.
template <class T, class Op = plus<>>
VKCC_WORKGROUP(scan_threads)
void scan_chunks(const T *in, T *out, unsigned count, unsigned chunk, const T *partials, T init,
                 unsigned flags) {
  running<T> carry{init, (flags & scan_has_init) != 0};
  if (group_id(0) != 0)
    carry.append(fold_range<T, Op>(partials, group_id(0), unchanged{}), tile<T, Op>::combine);
  const unsigned first = group_id(0) * chunk, length = lesser(count - first, chunk);
  for (unsigned base = 0; base < length; base += scan_tile<T>) {
    const tile<T, Op> own(in + first + base, length - base, unchanged{});
    const scanned_with_total<T> sums = own.scan_runs();
    own.finish_scan(sums, carry, (flags & scan_is_exclusive) != 0);
    own.store(out + first + base);
    carry.append(sums.total, tile<T, Op>::combine);
  }
}

/// What a tile has published. Every word says which it is part of, so no fence is needed.
template <class T> struct tile_status {
  enum kind : unsigned { nothing, own_total, running_total };
  unsigned *words;

  tile_status(unsigned *all, unsigned index) : words(all + status_stride<T> * (index + 1)) {}

  void publish(kind what, const T &value) const {
    unsigned parts[words_in<T>];
    store_words(parts, value);
    for (unsigned i = 0; i < status_words<T>; ++i)
      __atomic_store_n(words + i, what << 16 | (parts[i / 2] >> i % 2 * 16 & 0xffff),
                       __ATOMIC_RELAXED);
  }

  kind read(T &value) const {
    unsigned parts[words_in<T>] = {}, all = ~0U, any = 0;
    for (unsigned i = 0; i < status_words<T>; ++i) {
      const unsigned word = static_cast<const volatile unsigned *>(words)[i];
      parts[i / 2] |= (word & 0xffff) << i % 2 * 16;
      all &= word >> 16;
      any |= word >> 16;
    }
    value = load_words<T>(parts);
    return all == any ? static_cast<kind>(all) : nothing;
  }
};

/// For a whole subgroup: all that comes before tile `end`, which is not the first.
template <class T, class Op> T look_back(unsigned *status, unsigned end, T any) {
  using tiles = tile_status<T>;
  const unsigned lane = subgroup::lane(), width = subgroup::size();
  for (running<T> later{any};; end -= width) {
    // The lanes are in the order of their tiles.
    const bool exists = end + lane >= width;
    T value = any;
    auto what = exists ? tiles::nothing : tiles::own_total;
    while (what == tiles::nothing)
      what = tiles(status, end + lane - width).read(value);
    const unsigned start = subgroup::max(what == tiles::running_total ? lane + 1 : 0);
    if (lane + 1 >= start)
      value = scan_lanes<scan::reduce>(subgroup_lanes{}, value, combiner<T>(Op{}));
    value = shuffle(value, width - 1);
    later = {later.any ? tile<T, Op>::combine(value, later.value) : value, true};
    if (start != 0)
      return later.value;
  }
}

/// Scans in one pass. Each workgroup takes the next tile, and waits for those that took the earlier
/// ones, so the device must have `forward-progress`. `status` starts as zeros.
template <class T, class Op = plus<>>
VKCC_WORKGROUP(scan_threads)
void scan_chained(const T *in, T *out, unsigned count, unsigned *status, T init, unsigned flags) {
  VKCC_SHARED unsigned ticket;
  VKCC_SHARED room_for<T> earlier;
  if (local_id(0) == 0)
    ticket = atomic::add(status, 1);
  shared_barrier();
  const unsigned index = ticket, first = index * scan_tile<T>;
  const tile<T, Op> own(in + first, count - first, unchanged{});
  const scanned_with_total<T> sums = own.scan_runs();

  running<T> carry{init, index != 0 || (flags & scan_has_init) != 0};
  if (subgroup::id() == 0) {
    const tile_status<T> report(status, index);
    if (index != 0) {
      if (local_id(0) == 0)
        report.publish(report.own_total, sums.total);
      carry.value = look_back<T, Op>(status, index, init);
    }
    if (local_id(0) == 0) {
      earlier.value = carry.value;
      report.publish(report.running_total,
                     carry.any ? own.combine(carry.value, sums.total) : sums.total);
    }
  }
  shared_barrier();
  own.finish_scan(sums, {earlier.value, carry.any}, (flags & scan_is_exclusive) != 0);
  own.store(out + first);
}

} // namespace vkcc::detail
