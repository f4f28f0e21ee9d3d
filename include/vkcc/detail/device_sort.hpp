// The kernels of a radix sort. Part of <vkcc/device_algorithms.hpp>.
//
// For each byte of the keys, from the lowest: every workgroup counts the digits in its chunk, the
// counts are scanned, and every workgroup moves its chunk. None waits for another.
#pragma once

#include "../group.hpp"
#include "tiles.hpp"

namespace vkcc::detail {

/// One pass's view of a key.
template <class Key> struct digit_reader {
  static_assert(number<Key> || small_integer<Key> || one_of<Key, half, bfloat16>,
                "a radix sort's keys are integers or floating-point numbers");
  static constexpr bool is_real = !word_integer<Key> && !small_integer<Key>;

  unsigned byte;
  /// 255 for a descending sort, else 0.
  unsigned flip;

  unsigned operator()(Key key) const {
    unsigned words[words_in<Key>] = {};
    __builtin_memcpy(words, &key, sizeof key);
    const unsigned high = words[words_in<Key> - 1];
    unsigned change = flip ^ (byte == sizeof key - 1 && Key(-1) < Key(0) ? 0x80 : 0);
    // Negative numbers grow as their bits fall.
    if (is_real && (high >> (8 * sizeof key - 1) % 32) != 0)
      change = flip ^ 0xff;
    return (((byte < 4 ? words[0] : high) >> byte % 4 * 8) ^ change) & 0xff;
  }

  /// A key with the highest digit.
  Key last_key() const {
    const bool has_sign = Key(-1) < Key(0) && byte == sizeof(Key) - 1;
    unsigned char bytes[sizeof(Key)];
    for (unsigned i = 0; i < sizeof(Key); ++i)
      bytes[i] = i != byte ? 0 : !has_sign ? ~flip : flip == 0 ? 0x7f : is_real ? 0xff : 0x80;
    return __builtin_bit_cast(Key, bytes);
  }
};

/// `counts` has a row for each digit, and a column for each workgroup.
template <class Key>
void count_digits(const Key *keys, unsigned count, unsigned chunk, unsigned byte, unsigned flip,
                  unsigned *counts) {
  VKCC_SHARED unsigned seen[radix];
  const digit_reader<Key> digit_of{byte, flip};
  const unsigned threads = local_size(0), first = group_id(0) * chunk;
  const unsigned end = first + lesser(count - first, chunk);
  for (unsigned digit = local_id(0); digit < radix; digit += threads)
    seen[digit] = 0;
  barrier();
  for (unsigned at = first + local_id(0); at < end; at += sort_items * threads) {
    unsigned digits[sort_items];
    VKCC_DETAIL_UNROLL
    for (unsigned i = 0; i < sort_items; ++i)
      digits[i] = digit_of(keys[lesser(at + i * threads, end - 1)]);
    VKCC_DETAIL_UNROLL
    for (unsigned i = 0; i < sort_items; ++i)
      if (at + i * threads < end)
        atomic::add(&seen[digits[i]], 1);
  }
  barrier();
  for (unsigned digit = local_id(0); digit < radix; digit += threads)
    counts[digit * num_groups(0) + group_id(0)] = seen[digit];
}

/// Each workgroup scans the row of one digit.
inline void scan_counts(unsigned *counts, unsigned columns, unsigned *totals) {
  unsigned *row = counts + group_id(0) * columns;
  const unsigned last = row[columns - 1];
  barrier();
  joint_exclusive_scan(this_work_group(), row, row + columns, row, plus<>{});
  if (local_id(0) == 0)
    totals[group_id(0)] = row[columns - 1] + last;
}

/// For a whole subgroup: how many keys with this digit it has met before this lane's, times
/// `radix`, plus the digit.
inline unsigned rank_digit(unsigned digit, unsigned *met) {
  const unsigned lane = subgroup::lane();
  unsigned others[4] = {};
  VKCC_DETAIL_UNROLL
  for (unsigned bit = 1; bit < radix; bit *= 2) {
    const bool own = (digit & bit) != 0;
    const subgroup::mask set = subgroup::ballot(own);
    for (unsigned word = 0; word < 4; ++word)
      others[word] |= set.words[word] ^ (own ? ~0U : 0);
  }
  const unsigned width = subgroup::size(), at = width <= 32 ? 0 : lane / 32;
  unsigned below = 0, last = 0;
  VKCC_DETAIL_UNROLL
  for (unsigned word = 0; word < 4; ++word) {
    const unsigned lanes = 32 * word >= width ? 0 : width < 32 ? (1U << width) - 1 : ~0U;
    const unsigned peers = ~others[word] & lanes;
    below += __builtin_popcount(word < at    ? peers
                                : word == at ? peers & ((1U << lane % 32) - 1)
                                             : 0);
    if (word == at || peers != 0)
      last = 32 * word + 31 - __builtin_clz(peers);
  }
  unsigned earlier = 0;
  if (lane == last)
    earlier = atomic::add(&met[digit], below + 1);
  // The second shuffle stops a driver from keeping the three parts in registers until they are
  // used.
  return subgroup::shuffle((subgroup::shuffle(earlier, last) + below) * radix + digit, lane);
}

/// `carry` plus the values of the threads before this one. It adds them all to `carry`. A barrier
/// must come before the next call.
inline unsigned sum_before(unsigned value, unsigned &carry) {
  VKCC_SHARED unsigned sums[sort_subgroups];
  const unsigned in_subgroup = subgroup::exclusive_sum(value);
  if (subgroup::lane() == subgroup::size() - 1)
    sums[subgroup::id()] = in_subgroup + value;
  shared_barrier();
  unsigned before = carry + in_subgroup;
  for (unsigned set = 0; set < subgroup::count(); ++set) {
    before += set < subgroup::id() ? sums[set] : 0;
    carry += sums[set];
  }
  return before;
}

/// Turns each subgroup's count of each digit into the place of its first such key in the sorted
/// tile. `shifts` gets the way from there to the output, and `next` moves on.
inline void place_digits(const local_accessor<unsigned, 2> &met, unsigned *next, unsigned *shifts) {
  unsigned carry = 0;
  for (unsigned base = 0; base < radix; base += local_size(0)) {
    const unsigned digit = base + local_id(0);
    unsigned total = 0;
    for (unsigned set = 0; set < subgroup::count(); ++set)
      total += met[set][digit];
    unsigned place = sum_before(total, carry);
    shifts[digit] = next[digit] - place;
    next[digit] += total;
    for (unsigned set = 0; set < subgroup::count(); ++set) {
      const unsigned own = met[set][digit];
      met[set][digit] = place;
      place += own;
    }
    shared_barrier();
  }
}

/// Sorts each tile of a chunk in shared memory, so that equal digits are written side by side. The
/// workgroup's size is a power of two, and at most `radix` and `sort_subgroups` whole subgroups.
template <class Key, class Value = void>
void scatter(const Key *keys, Key *sorted_keys, const Value *values, Value *sorted_values,
             unsigned count, unsigned chunk, unsigned byte, unsigned flip, const unsigned *counts,
             const unsigned *totals, local_accessor<unsigned, 2> met, local_accessor<Key> tile,
             local_accessor<unsigned> origins) {
  VKCC_SHARED unsigned next[radix], shifts[radix];
  const digit_reader<Key> digit_of{byte, flip};
  const unsigned threads = local_size(0), first = group_id(0) * chunk;
  const unsigned end = first + lesser(count - first, chunk);
  met.extents[1] = radix;
  for (unsigned base = 0, carry = 0; base < radix; base += threads) {
    const unsigned digit = base + local_id(0);
    next[digit] = sum_before(totals[digit], carry) + counts[digit * num_groups(0) + group_id(0)];
    shared_barrier();
  }

  unsigned *own_met = &met[subgroup::id()][0];
  for (unsigned base = first; base < end; base += sort_items * threads) {
    const unsigned start = base + subgroup::id() * subgroup::size() * sort_items + subgroup::lane();
    Key own[sort_items];
    unsigned ranks[sort_items];
    const bool full = end - base >= sort_items * threads;
    if (full) {
      VKCC_DETAIL_UNROLL
      for (unsigned i = 0; i < sort_items; ++i)
        own[i] = keys[start + i * subgroup::size()];
    } else {
      const Key filler = digit_of.last_key();
      VKCC_DETAIL_UNROLL
      for (unsigned i = 0; i < sort_items; ++i) {
        const unsigned at = start + i * subgroup::size();
        const Key key = keys[lesser(at, end - 1)];
        own[i] = at < end ? key : filler;
      }
    }
    for (unsigned digit = subgroup::lane(); digit < radix; digit += subgroup::size())
      own_met[digit] = 0;
    shared_barrier();
    VKCC_DETAIL_UNROLL
    for (unsigned i = 0; i < sort_items; ++i)
      ranks[i] = rank_digit(digit_of(own[i]), own_met);
    shared_barrier();
    place_digits(met, next, shifts);

    VKCC_DETAIL_UNROLL
    for (unsigned i = 0; i < sort_items; ++i) {
      const unsigned place = own_met[ranks[i] % radix] + ranks[i] / radix;
      tile[place] = own[i];
      if constexpr (!same<Value, void>)
        origins[place] = start + i * subgroup::size();
    }
    shared_barrier();
    const auto write = [&](unsigned row) {
      const unsigned place = row + local_id(0);
      const Key key = tile[place];
      const unsigned target = shifts[digit_of(key)] + local_id(0) + row;
      sorted_keys[target] = key;
      if constexpr (!same<Value, void>)
        sorted_values[target] = values[origins[place]];
    };
    if (full) {
      VKCC_DETAIL_UNROLL
      for (unsigned i = 0; i < sort_items; ++i)
        write(i * threads);
    } else {
      VKCC_DETAIL_NO_UNROLL
      for (unsigned row = 0; row + local_id(0) < end - base; row += threads)
        write(row);
    }
  }
}

} // namespace vkcc::detail
