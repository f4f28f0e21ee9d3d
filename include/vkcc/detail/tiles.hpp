// What the device-wide algorithms' kernels and their host side agree on. Modules and programs of
// different releases may meet, so these numbers never change.
#pragma once

namespace vkcc::detail {

inline constexpr unsigned scan_threads = 128;
/// Odd, so that the threads' runs start in different banks of shared memory.
template <class T>
inline constexpr unsigned scan_items =
    (sizeof(T) <= 4 ? 29 : 116 / sizeof(T) - (sizeof(T) <= 116)) | 1;
template <class T> inline constexpr unsigned scan_tile = scan_threads * scan_items<T>;
/// The words in which a tile publishes a value, 16 bits in each.
template <class T> inline constexpr unsigned status_words = (sizeof(T) + 3) / 4 * 2;
/// Tiles that poll the same line of the cache would wait for each other.
template <class T> inline constexpr unsigned status_stride = (status_words<T> + 31) / 32 * 32;

/// Flags of a scan.
inline constexpr unsigned scan_has_init = 1, scan_is_exclusive = 2;

inline constexpr unsigned radix = 256;
inline constexpr unsigned sort_items = 16;
/// The keys that each thread takes. Pairs gain from writing longer runs, until the registers let
/// only one workgroup run on a multiprocessor: on an H200, from 28 on.
template <class Key, class Value>
inline constexpr unsigned items_with = sizeof(Key) <= 4 ? 26 : sort_items;
template <class Key> inline constexpr unsigned items_with<Key, void> = sort_items;
inline constexpr unsigned sort_subgroups = 8;

} // namespace vkcc::detail
