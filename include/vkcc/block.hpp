// Algorithms for a whole workgroup, as in xpu. docs/functors.md is the reference.
//
// Each is made from a `storage_t` in shared memory, after a context or a position if you like.
// All invocations make each call, and calls may follow each other with no barrier between.
#pragma once

#include "context.hpp"
#include "detail/operators.hpp"
#include "detail/teams.hpp"

namespace vkcc {
namespace detail {

template <class Storage, int BlockSize> class block_algorithm {
  static_assert(BlockSize > 0, "a block's size must be positive");

public:
  using storage_t = Storage;

  explicit block_algorithm(storage_t &storage) : storage_(storage) {}
  block_algorithm(const tpos &, storage_t &storage) : storage_(storage) {}

protected:
  storage_t &storage_;
};

/// Merges two sorted runs, from output `begin` to `end`. On a tie, `a` comes first.
template <class T, class Less>
void merge_part(const T *a, unsigned a_size, const T *b, unsigned b_size, T *out, unsigned begin,
                unsigned end, Less &less) {
  // How many of the first `begin` come from `a`.
  unsigned low = begin > b_size ? begin - b_size : 0;
  for (unsigned high = lesser(begin, a_size); low < high;) {
    const unsigned middle = low + (high - low) / 2;
    if (less(b[begin - 1 - middle], a[middle]))
      high = middle;
    else
      low = middle + 1;
  }
  for (unsigned at = begin, i = low; at < end; ++at) {
    const unsigned j = at - i;
    const bool from_a = j >= b_size || (i < a_size && !less(b[j], a[i]));
    out[at] = from_a ? a[i] : b[j];
    i += from_a ? 1 : 0;
  }
}

template <class Key, unsigned Size> struct sort_storage {
  Key keys[Size];
  unsigned origins[Size];
};

} // namespace detail

/// Every invocation gets the result.
template <class T, int BlockSize = 1>
struct block_reduce : detail::block_algorithm<detail::scan_storage<T>, BlockSize> {
  using block_reduce::block_algorithm::block_algorithm;

  template <class Op> T reduce(T value, Op op) const {
    return detail::workgroup_team{this->storage_}
        .template scan<detail::scan::reduce>(value, detail::combiner<T>(op))
        .value;
  }
  T sum(T value) const { return reduce(value, plus<>{}); }
};

template <class T, int BlockSize = 1>
struct block_scan : detail::block_algorithm<detail::scan_storage<T>, BlockSize> {
  using block_scan::block_algorithm::block_algorithm;

  template <class Op = plus<>>
  void exclusive_sum(T input, T &output, T initial = T(), Op op = {}) const {
    output = detail::scan_from<detail::scan::exclusive>(detail::workgroup_team{this->storage_},
                                                        initial, input, detail::combiner<T>(op));
  }
  template <class Op = plus<>> void inclusive_sum(T input, T &output, T initial, Op op = {}) const {
    output = detail::scan_from<detail::scan::inclusive>(detail::workgroup_team{this->storage_},
                                                        initial, input, detail::combiner<T>(op));
  }
  void inclusive_sum(T input, T &output) const { inclusive_sum(input, output, T()); }
};

/// An invocation merges `ItemsPerThread` elements at a time.
template <class T, int BlockSize = 1, int ItemsPerThread = 8>
struct block_merge : detail::block_algorithm<no_smem, BlockSize> {
  static_assert(ItemsPerThread > 0, "ItemsPerThread must be positive");
  using block_merge::block_algorithm::block_algorithm;

  /// Merges two sorted arrays into `out`, which all can then read. On a tie, `a` comes first.
  template <class Less = std::less<>>
  void merge(const T *a, unsigned a_size, const T *b, unsigned b_size, T *out,
             Less less = {}) const {
    const unsigned size = a_size + b_size;
    barrier();
    for (unsigned at = __vkcc_local_index() * ItemsPerThread; at < size;
         at += detail::workgroup_size() * ItemsPerThread)
      detail::merge_part(a, a_size, b, b_size, out, at, detail::lesser(at + ItemsPerThread, size),
                         less);
    barrier();
  }
};

/// Sorts tiles of `BlockSize × ItemsPerThread` keys in shared memory, and then merges them.
template <class Key, class T, int BlockSize, int ItemsPerThread = 4>
class block_sort
    : public detail::block_algorithm<detail::sort_storage<Key, BlockSize * ItemsPerThread>,
                                     BlockSize> {
  static_assert(ItemsPerThread > 0, "ItemsPerThread must be positive");
  static constexpr unsigned tile = BlockSize * ItemsPerThread;

public:
  using block_sort::block_algorithm::block_algorithm;

  /// A stable sort by `key_of(element)`, with `buffer` as room for as many elements. Returns
  /// whichever of the two arrays holds the result, which all can then read.
  template <class KeyOf> T *sort(T *data, unsigned size, T *buffer, KeyOf key_of) const {
    barrier();
    for (unsigned base = 0; base < size; base += tile)
      sort_tile(data + base, detail::lesser(size - base, tile), buffer + base, key_of);

    const auto less = [&](const T &a, const T &b) { return key_of(a) < key_of(b); };
    T *from = buffer, *to = data;
    for (unsigned run = tile; run < size; run *= 2) {
      for (unsigned at = __vkcc_local_index() * ItemsPerThread; at < size;
           at += detail::workgroup_size() * ItemsPerThread) {
        const unsigned base = at - at % (2 * run), both = detail::lesser(size - base, 2 * run);
        const unsigned left = detail::lesser(both, run);
        detail::merge_part(from + base, left, from + base + left, both - left, to + base, at - base,
                           detail::lesser(at - base + ItemsPerThread, both), less);
      }
      barrier();
      T *const merged = to;
      to = from;
      from = merged;
    }
    return from;
  }

private:
  /// A bitonic network whose comparisons all point one way, so that it takes any size.
  template <class KeyOf> void sort_tile(const T *in, unsigned size, T *out, KeyOf &key_of) const {
    auto &[keys, origins] = this->storage_;
    const unsigned first = __vkcc_local_index(), step = detail::workgroup_size();
    for (unsigned i = first; i < size; i += step) {
      keys[i] = key_of(in[i]);
      origins[i] = i;
    }
    barrier();
    for (unsigned half = 1; half < size; half *= 2)
      for (unsigned gap = half; gap != 0; gap /= 2) {
        for (unsigned pair = first; pair < size; pair += step) {
          const unsigned low = 2 * pair - (pair & (gap - 1));
          const unsigned high = gap == half ? low ^ (2 * gap - 1) : low + gap;
          if (high < size)
            order(low, high);
        }
        barrier();
      }
    for (unsigned i = first; i < size; i += step)
      out[i] = in[origins[i]];
    barrier();
  }

  void order(unsigned low, unsigned high) const {
    auto &[keys, origins] = this->storage_;
    const Key a = keys[low], b = keys[high];
    const unsigned a_origin = origins[low], b_origin = origins[high];
    if (b < a || (!(a < b) && b_origin < a_origin)) {
      keys[low] = b;
      keys[high] = a;
      origins[low] = b_origin;
      origins[high] = a_origin;
    }
  }
};

} // namespace vkcc
