// Atomic operations whose results do not depend on their order.
#pragma once

#include "../execute.hpp"

constexpr u32 atomic_cells = 10;

template <class T> void update_atomically(T *cells, T value) {
  namespace atomic = vkcc::atomic;
  atomic::add(cells, value);
  atomic::sub(cells + 1, value);
  atomic::min(cells + 2, value);
  atomic::max(cells + 3, value);
  // Every value ends up in one of the two cells.
  atomic::add(cells + 4, atomic::exch(cells + 5, value));
  for (T seen = 0, expected = 1; seen != expected;) {
    expected = seen;
    seen = atomic::cas(cells + 6, expected, T(expected + 2));
  }
  if constexpr (!vkcc::detail::floating<T>) {
    atomic::bit_or(cells + 7, value & 0x5a5a5a5a);
    atomic::bit_and(cells + 7, T(-1));
    atomic::bit_xor(cells + 8, value);
    atomic::inc(cells + 9, 10);
  }
}

/// Applies them to shared and to global memory, with each lane's `value`.
template <class T> void test_atomics(Lane &lane, T value) {
  VKCC_SHARED T shared[atomic_cells];
  T *global = reinterpret_cast<T *>(lane.out + (lane.id - vkcc::local_id(0)) * Lane::results + 128);
  if (vkcc::local_id(0) < atomic_cells)
    shared[vkcc::local_id(0)] = 0;
  vkcc::barrier();
  update_atomically(shared, value);
  update_atomically(global, value);
  vkcc::barrier();
  if (vkcc::local_id(0) != 0)
    return;
  global[4] += global[5];
  global[5] = 0;
  shared[4] += shared[5];
  shared[5] = 0;
  for (const T cell : shared)
    SAME(cell);
}
