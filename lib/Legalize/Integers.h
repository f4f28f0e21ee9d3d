// Leaves only the types that the device has: i1 for logic, i32, float, and if they are native and
// really computed with, i64 and double.
//
// Any other value is held in 32-bit words, with its excess bits zero. An upper word that range
// analysis can tell from the lowest is not computed, so indices and counters cost 32 bits.
// Requires expanded operations, lowered memory and no switch.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void legalizeIntegers(Program &P);

} // namespace vkcc
