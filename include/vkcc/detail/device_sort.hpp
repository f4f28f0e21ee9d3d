// The kernels of a radix sort. Part of <vkcc/device_algorithms.hpp>.
//
// For each byte of the keys, from the lowest: every workgroup counts the digits in its tile, the
// counts are scanned, and every workgroup moves its tile. None waits for another.
//
// The parameters are those of released modules, which vkcc::Sort launches in the same way.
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

/// Gives each tile a row of `counts`, with a column for each digit, and adds it to its slab's row.
template <class Key>
void count_digits(const Key *keys, unsigned count, unsigned tile_size, unsigned byte, unsigned flip,
                  unsigned *counts) {
  VKCC_SHARED unsigned seen[radix];
  const digit_reader<Key> digit_of{byte, flip};
  const unsigned threads = local_size(0), first = group_id(0) * tile_size + local_id(0);
  unsigned digits[sort_items];
  VKCC_DETAIL_UNROLL
  for (unsigned i = 0; i < sort_items; ++i)
    digits[i] = digit_of(keys[lesser(first + i * threads, count - 1)]);
  for (unsigned digit = local_id(0); digit < radix; digit += threads)
    seen[digit] = 0;
  barrier();
  VKCC_DETAIL_UNROLL
  for (unsigned i = 0; i < sort_items; ++i)
    if (first + i * threads < count)
      atomic::add(&seen[digits[i]], 1);
  barrier();
  const unsigned tiles = num_groups(0);
  unsigned *row = counts + group_id(0) * radix;
  unsigned *slab = counts + (tiles + group_id(0) / slab_size(tiles)) * radix;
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
inline void scan_counts(unsigned *counts, unsigned tiles, unsigned * /*totals*/) {
  VKCC_SHARED unsigned totals[radix], earlier[radix];
  const unsigned size = slab_size(tiles), first = group_id(0) * size;
  if (first >= tiles)
    return;
  const unsigned each = radix / local_size(0), own = local_id(0) * each;
  const unsigned *slabs = counts + tiles * radix;
  unsigned own_keys = 0;
  for (unsigned digit = own; digit < own + each; ++digit) {
    unsigned total = 0, before = 0;
    for (unsigned base = 0; base * size < tiles; base += sort_items) {
      VKCC_DETAIL_UNROLL
      for (unsigned slab = base; slab < base + sort_items; ++slab) {
        const unsigned value = slabs[slab * radix + digit];
        total += value;
        before += slab < group_id(0) ? value : 0;
      }
    }
    totals[digit] = total;
    earlier[digit] = before;
    own_keys += total;
  }
  unsigned start = sum_before(own_keys);
  const unsigned end = lesser(first + size, tiles);
  for (unsigned digit = own; digit < own + each; start += totals[digit++])
    for (unsigned base = first, place = start + earlier[digit]; base < end; base += sort_items) {
      unsigned values[sort_items];
      VKCC_DETAIL_UNROLL
      for (unsigned i = 0; i < sort_items; ++i)
        values[i] = counts[lesser(base + i, end - 1) * radix + digit];
      VKCC_DETAIL_UNROLL
      for (unsigned i = 0; i < sort_items; place += values[i++])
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

/// The part of a tile that one thread reads or writes.
struct tile_share {
  /// How many elements the tile has, and whether that is all that it can hold.
  unsigned size;
  bool full;

  /// Each subgroup reads a run of elements.
  static unsigned source(unsigned i) {
    return (subgroup::id() * sort_items + i) * subgroup::size() + subgroup::lane();
  }
  static unsigned place(unsigned i) { return i * local_size(0) + local_id(0); }

  template <class T> void read(const T *tile, T (&to)[sort_items], T filler) const {
    // NVIDIA's driver would delay each plain load until its use, and wait for them one by one.
    using Loaded = std::conditional_t<std::is_scalar_v<T>, const volatile T, const T>;
    Loaded *row = tile + source(0);
    if (full) {
      VKCC_DETAIL_UNROLL
      for (unsigned i = 0; i < sort_items; ++i)
        to[i] = row[i * subgroup::size()];
      return;
    }
    VKCC_DETAIL_UNROLL
    for (unsigned i = 0; i < sort_items; ++i)
      to[i] = source(i) < size ? row[i * subgroup::size()] : filler;
  }

  template <class Write> void write(Write element) const {
    if (full) {
      VKCC_DETAIL_UNROLL
      for (unsigned i = 0; i < sort_items; ++i)
        element(i);
      return;
    }
    VKCC_DETAIL_UNROLL
    for (unsigned i = 0; i < sort_items; ++i)
      if (place(i) < size)
        element(i);
  }
};

/// Sorts a tile in shared memory, so that equal digits are written side by side. The workgroup's
/// size is a power of two, and at most `radix` and `sort_subgroups` whole subgroups. `cargo` holds
/// each key's value if that is a word, and else the value's index.
///
/// No loop or branch has a subgroup operation, since NVIDIA's driver would then mask each ballot.
template <class Key, class Value = void>
void scatter(const Key *keys, Key *sorted_keys, const Value *values, Value *sorted_values,
             unsigned count, unsigned tile_size, unsigned byte, unsigned flip,
             const unsigned *counts, const unsigned * /*totals*/, local_accessor<unsigned, 2> met,
             local_accessor<Key> tile, local_accessor<unsigned> cargo) {
  constexpr bool carried = one_of<Value, int, unsigned, float>;
  VKCC_SHARED unsigned shifts[radix];
  const digit_reader<Key> digit_of{byte, flip};
  const unsigned first = group_id(0) * tile_size;
  const tile_share share{lesser(count - first, tile_size), count - first >= tile_size};
  met.extents[1] = radix;
  unsigned *own_met = &met[subgroup::id()][0];

  Key own[sort_items];
  share.read(keys + first, own, digit_of.last_key());
  for (unsigned i = 0; i < radix / local_size(0); ++i)
    shifts[tile_share::place(i)] = counts[group_id(0) * radix + tile_share::place(i)];
  for (unsigned i = 0; i < radix / subgroup::size(); ++i)
    own_met[i * subgroup::size() + subgroup::lane()] = 0;
  shared_barrier();

  unsigned places[sort_items];
  VKCC_DETAIL_UNROLL
  for (unsigned i = 0; i < sort_items; ++i)
    places[i] = rank_digit(digit_of(own[i]), own_met);
  shared_barrier();
  std::conditional_t<carried, Value, unsigned> words[sort_items];
  if constexpr (carried)
    share.read(values + first, words, Value());
  place_digits(met, shifts);
  shared_barrier();

  VKCC_DETAIL_UNROLL
  for (unsigned &place : places)
    place = own_met[place % radix] + place / radix;
  VKCC_DETAIL_UNROLL
  for (unsigned i = 0; i < sort_items; ++i) {
    tile[places[i]] = own[i];
    if constexpr (carried)
      cargo[places[i]] = __builtin_bit_cast(unsigned, words[i]);
    else if constexpr (!same<Value, void>)
      cargo[places[i]] = first + tile_share::source(i);
  }
  shared_barrier();

  VKCC_DETAIL_UNROLL
  for (unsigned i = 0; i < sort_items; ++i) {
    own[i] = tile[tile_share::place(i)];
    places[i] = shifts[digit_of(own[i])] + tile_share::place(i);
  }
  share.write([&](unsigned i) { sorted_keys[places[i]] = own[i]; });
  if constexpr (carried)
    share.write([&](unsigned i) {
      sorted_values[places[i]] = __builtin_bit_cast(Value, cargo[tile_share::place(i)]);
    });
  else if constexpr (!same<Value, void>)
    share.write(
        [&](unsigned i) { sorted_values[places[i]] = values[cargo[tile_share::place(i)]]; });
}

} // namespace vkcc::detail
