// Edits of every buffer address in the result of `cut_kernel`.
#pragma once

#include "module/spirv.hpp"

namespace vkcc::rt {

/// A repair for lavapipe 26, which runs the rest of a loop after its last lane has left, and short
/// branches that no lane takes. It masks their loads only if the address may differ between lanes,
/// so a walk along a list would load from the null pointer at its end.
///
/// This makes addresses seem to differ: every second lane clears the top bit, which no address on a
/// CPU has.
Words with_masked_loads(const Words &words);

/// Sets the bits of `bias` in each address; see `Context::address_bias`.
Words with_address_bias(const Words &words, std::uint64_t bias);

} // namespace vkcc::rt
