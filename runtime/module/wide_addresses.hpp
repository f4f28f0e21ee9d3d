// Has a kernel compute addresses with 64-bit integers, where NVIDIA's driver does that faster.
//
// A module needs no Int64 for its addresses, so it adds pairs of words with a carry, and indexes
// with 32 bits. That driver has one instruction for a 64-bit sum or a widening product, and it puts
// a constant that is added to the result into the access itself.
#pragma once

#include "module/spirv.hpp"

namespace vkcc::rt {

/// Redoes the sums that have the names of <vkcc/abi.h>, and the accesses that must allow for a
/// negative index: all that may, if the launch has `interior` pointers.
Words with_wide_addresses(const Words &words, bool interior);

} // namespace vkcc::rt
