// The launch that every random program gets:
//
//     void p<seed>(const u32 *in, u32 *out, u8 *arenas, Slot *slots, u8 *racing)
//
// in one workgroup. `in` and `arenas` start random. `out` and `arenas` are compared afterwards.
#pragma once

namespace fuzz {

constexpr unsigned lanes = 37; ///< leaves a partial subgroup on every device
constexpr unsigned inputs_per_lane = 16;
constexpr unsigned outputs = lanes + 2; ///< a word for each lane, and two for atomics
constexpr unsigned arena_bytes = 32;    ///< for each lane
constexpr unsigned slot_bytes = 1024;   ///< for each lane's records, whose padding may differ
constexpr unsigned racing_bytes = 8;    ///< where all lanes store at once
constexpr unsigned dynamic_bytes = lanes * arena_bytes; ///< of shared memory

} // namespace fuzz
