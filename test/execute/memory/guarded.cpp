// Loads that no lane reaches, from a wild address that is the same in every lane.
#include "../execute.hpp"

#include <initializer_list>

constexpr u32 size = 16, none = 0x1fffffff;

/// A link of 0 ends a chain, since the idle lanes of lavapipe 22 load 0 and must end as well.
inline u32 follow(const u32 *next, u32 first) {
  u32 sum = 0;
  for (u32 i = first; i != none; i = next[i] ^ none)
    sum = sum * 31 + i + next[i];
  return sum;
}

VKCC_KERNEL void follow_chains(const u32 *next, u32 first, u32 *out) {
  VKCC_SHARED u32 shared[size];
  u32 own[size];
  for (u32 i = 0; i < size; ++i)
    own[i] = next[i];
  for (u32 i = vkcc::local_id(0); i < size; i += vkcc::local_size(0))
    shared[i] = next[i];
  vkcc::barrier();
  out += 3 * vkcc::global_id(0);
  out[0] = follow(next, first);
  out[1] = follow(shared, first);
  out[2] = follow(own, first);
}

VKCC_KERNEL void load_if_present(const u32 *in, u32 index, u32 *out) {
  out[vkcc::global_id(0)] = index == none ? 7 : in[index];
}

TEST(guarded_loads) {
  u32 *next = zeros<u32>(size), *out = zeros<u32>(3 * 8);
  for (u32 i = 0; i < size; ++i)
    next[i] = i + 3 < size ? (i + 3) ^ none : 0;
  for (const u32 lanes : {1, 8})
    for (const u32 first : {u32{2}, none}) {
      LAUNCH(follow_chains, 1, lanes)(next, first, out);
      LAUNCH(load_if_present, 1, lanes)(next, first, out);
    }
}
