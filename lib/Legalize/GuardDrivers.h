// Adds the guards against drivers' faults that concern single instructions. The table in
// runtime/vulkan/driver_faults.cpp says what each fault is, and who has it.
//
//   folded-zeros      a constant zero becomes a value that the driver cannot see through
//   sign-extension    the sign is extended in a word of its own
//   double-atomics    the operand of a 64-bit atomic passes through an operation on integers
//   double-rounding   an unsigned is converted to float by halves
//   fence-is-barrier  the fence is left out; the CPU's atomics are fences, and it keeps the
//                     order of other accesses
//
// A double is also negated by flipping its sign bit, since NVIDIA spends an addition on it. And
// a product of two small numbers that is compared gets an operand of unknown width: NVIDIA's driver
// would make a test for overflow in 8 or 16 bits of it, and then fail on that. A swap of two bytes
// gets one too, since that driver leaves it out before a 16-bit store. It also takes a
// sign-extended word that is shifted left by 31 for a product with -2^31, so that is done by words.
// And where it computes the high half of a product again, only one user gets the new value.
//
// Requires legal integers.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void guardDrivers(Program &P);

} // namespace vkcc
