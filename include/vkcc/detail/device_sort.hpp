// The kernels of a radix sort. Part of <vkcc/device_algorithms.hpp>.
//
// For each byte of the keys, from the lowest: every workgroup counts the digits in its tile, the
// counts are scanned, and every workgroup moves its tile. None waits for another.
#pragma once

#include "../group.hpp"
#include "tiles.hpp"

#include <type_traits>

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

/// The tiles that each workgroup of `scan_counts` takes, which are a slab. There are at most
/// `radix` slabs.
inline unsigned slab_size(unsigned tiles) {
  return (tiles - 1) / radix / sort_items * sort_items + sort_items;
}

/// Gives each tile a row of `counts`, with a column for each digit, and adds it to its row of
/// `slabs`.
template <class Key, class Value = void>
void count_digits(const Key *keys, unsigned count, unsigned byte, unsigned flip, unsigned *counts,
                  unsigned *slabs) {
  constexpr unsigned items = items_with<Key, Value>;
  VKCC_SHARED unsigned seen[radix];
  const digit_reader<Key> digit_of{byte, flip};
  // The last tile comes first, so that `scatter` finds its first tiles in the cache.
  const unsigned tile = num_groups(0) - 1 - group_id(0);
  const unsigned threads = local_size(0), first = tile * items * threads + local_id(0);
  unsigned digits[items];
  VKCC_DETAIL_UNROLL
  for (unsigned i = 0; i < items; ++i)
    digits[i] = digit_of(keys[lesser(first + i * threads, count - 1)]);
  for (unsigned digit = local_id(0); digit < radix; digit += threads)
    seen[digit] = 0;
  barrier();
  VKCC_DETAIL_UNROLL
  for (unsigned i = 0; i < items; ++i)
    if (first + i * threads < count)
      atomic::add(&seen[digits[i]], 1);
  barrier();
  unsigned *row = counts + tile * radix;
  unsigned *slab = slabs + tile / slab_size(num_groups(0)) * radix;
  for (unsigned digit = local_id(0); digit < radix; digit += threads) {
    row[digit] = seen[digit];
    atomic::add(&slab[digit], seen[digit]);
  }
}

/// The sum of the values of the threads before this one.
inline unsigned sum_before(unsigned value) {
  VKCC_SHARED unsigned sums[sort_subgroups];
  unsigned before = subgroup::exclusive_sum(value);
  if (subgroup::lane() == subgroup::size() - 1)
    sums[subgroup::id()] = before + value;
  shared_barrier();
  for (unsigned set = 0; set + 1 < subgroup::count(); ++set)
    before += set < subgroup::id() ? sums[set] : 0;
  return before;
}

/// Turns each count of one slab into the place of the first such key in the output.
inline void scan_counts(unsigned *counts, unsigned tiles, const unsigned *slabs) {
  // So many rows are read at once. Its time is that of its trips to memory.
  constexpr unsigned slab_rows = 64, tile_rows = 48;
  VKCC_SHARED unsigned totals[radix], earlier[radix];
  const unsigned size = slab_size(tiles), first = group_id(0) * size;
  if (first >= tiles)
    return;
  const unsigned each = radix / local_size(0), own = local_id(0) * each;
  unsigned own_keys = 0;
  for (unsigned digit = own; digit < own + each; ++digit) {
    unsigned total = 0, before = 0;
    for (unsigned base = 0; base * size < tiles; base += slab_rows) {
      unsigned values[slab_rows];
      VKCC_DETAIL_UNROLL
      for (unsigned i = 0; i < slab_rows; ++i)
        values[i] = static_cast<const volatile unsigned *>(slabs)[(base + i) * radix + digit];
      VKCC_DETAIL_UNROLL
      for (unsigned i = 0; i < slab_rows; ++i) {
        total += values[i];
        before += base + i < group_id(0) ? values[i] : 0;
      }
    }
    totals[digit] = total;
    earlier[digit] = before;
    own_keys += total;
  }
  unsigned start = sum_before(own_keys);
  const unsigned end = lesser(first + size, tiles);
  for (unsigned digit = own; digit < own + each; start += totals[digit++])
    for (unsigned base = first, place = start + earlier[digit]; base < end; base += tile_rows) {
      unsigned values[tile_rows];
      VKCC_DETAIL_UNROLL
      for (unsigned i = 0; i < tile_rows; ++i)
        values[i] =
            static_cast<volatile unsigned *>(counts)[lesser(base + i, end - 1) * radix + digit];
      VKCC_DETAIL_UNROLL
      for (unsigned i = 0; i < tile_rows; place += values[i++])
        if (base + i < end)
          counts[(base + i) * radix + digit] = place;
    }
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

/// Turns each subgroup's count of each digit into the place of its first such key in the sorted
/// tile. `shifts` goes from the digit's place in the output to the way there from the tile.
inline void place_digits(const local_accessor<unsigned, 2> &met, unsigned *shifts) {
  const unsigned each = radix / local_size(0), own = local_id(0) * each;
  unsigned total = 0;
  for (unsigned i = 0; i < each; ++i)
    for (unsigned set = 0; set < subgroup::count(); ++set)
      total += met[set][own + i];
  unsigned place = sum_before(total);
  for (unsigned i = 0; i < each; ++i) {
    shifts[own + i] -= place;
    for (unsigned set = 0; set < subgroup::count(); ++set) {
      const unsigned keys = met[set][own + i];
      met[set][own + i] = place;
      place += keys;
    }
  }
}

/// The elements of a tile that one thread reads and writes.
template <unsigned Items> struct tile_share {
  /// The index of the tile's first element, and how many it has.
  unsigned first, size;

  explicit tile_share(unsigned count)
      : first(group_id(0) * Items * local_size(0)),
        size(lesser(count - first, Items * local_size(0))) {}

  /// Each subgroup reads a run of elements.
  unsigned source(unsigned i) const {
    return (subgroup::id() * Items + i) * subgroup::size() + subgroup::lane();
  }
  unsigned place(unsigned i) const { return i * local_size(0) + local_id(0); }

  template <class Body> void each(Body body) const {
    VKCC_DETAIL_UNROLL
    for (unsigned i = 0; i < Items; ++i)
      body(i);
  }

  template <class T> void read(const T *from, T (&to)[Items], T filler) const {
    // NVIDIA's driver may delay each plain load until its use, and wait for them one by one.
    using Loaded = std::conditional_t<std::is_scalar_v<T>, const volatile T, const T>;
    Loaded *row = from + first + source(0);
    if (size == Items * local_size(0))
      each([&](unsigned i) { to[i] = row[i * subgroup::size()]; });
    else
      each([&](unsigned i) { to[i] = source(i) < size ? row[i * subgroup::size()] : filler; });
  }

  template <class Write> void write(Write element) const {
    if (size == Items * local_size(0))
      each(element);
    else
      each([&](unsigned i) {
        if (place(i) < size)
          element(i);
      });
  }
};

/// Takes the values the way that their keys went, through `tile`. One that is not a word sends its
/// index instead.
template <class Value, unsigned Items>
void move_values(const tile_share<Items> &share, const Value *values, Value *sorted_values,
                 unsigned *tile, const unsigned (&places)[Items],
                 const unsigned (&targets)[Items]) {
  constexpr bool carried = one_of<Value, int, unsigned, float>;
  std::conditional_t<carried, Value, unsigned> own[Items];
  if constexpr (carried)
    share.read(values, own, Value());
  else
    share.each([&](unsigned i) { own[i] = share.first + share.source(i); });
  shared_barrier();
  share.each([&](unsigned i) { tile[places[i]] = __builtin_bit_cast(unsigned, own[i]); });
  shared_barrier();
  share.each([&](unsigned i) { __builtin_memcpy(&own[i], &tile[share.place(i)], sizeof *own); });
  share.write([&](unsigned i) {
    if constexpr (carried)
      sorted_values[targets[i]] = own[i];
    else
      sorted_values[targets[i]] = values[own[i]];
  });
}

/// Sorts a tile in shared memory, so that equal digits are written side by side. The workgroup's
/// size is a power of two, and at most `radix` and `sort_subgroups` whole subgroups. For pairs,
/// `tile` has room for as many words as keys.
///
/// No loop or branch has a subgroup operation, since NVIDIA's driver would then mask each ballot.
template <class Key, class Value = void>
void scatter(const Key *keys, Key *sorted_keys, const Value *values, Value *sorted_values,
             unsigned count, unsigned byte, unsigned flip, const unsigned *counts,
             local_accessor<unsigned, 2> met, local_accessor<Key> tile) {
  constexpr unsigned items = items_with<Key, Value>;
  VKCC_SHARED unsigned shifts[radix];
  const digit_reader<Key> digit_of{byte, flip};
  const tile_share<items> share(count);
  met.extents[1] = radix;
  unsigned *own_met = &met[subgroup::id()][0];

  Key own[items];
  share.read(keys, own, digit_of.last_key());
  for (unsigned i = 0; i < radix / local_size(0); ++i)
    shifts[share.place(i)] = counts[group_id(0) * radix + share.place(i)];
  for (unsigned i = 0; i < radix / subgroup::size(); ++i)
    own_met[i * subgroup::size() + subgroup::lane()] = 0;
  shared_barrier();

  unsigned places[items], targets[items];
  share.each([&](unsigned i) { places[i] = rank_digit(digit_of(own[i]), own_met); });
  shared_barrier();
  place_digits(met, shifts);
  shared_barrier();
  share.each([&](unsigned i) { places[i] = own_met[places[i] % radix] + places[i] / radix; });
  share.each([&](unsigned i) { tile[places[i]] = own[i]; });
  shared_barrier();

  share.each([&](unsigned i) {
    own[i] = tile[share.place(i)];
    targets[i] = shifts[digit_of(own[i])] + share.place(i);
  });
  share.write([&](unsigned i) { sorted_keys[targets[i]] = own[i]; });
  if constexpr (!same<Value, void>)
    move_values(share, values, sorted_values, reinterpret_cast<unsigned *>(tile.data()), places,
                targets);
}

} // namespace vkcc::detail
