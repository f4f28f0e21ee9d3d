// Makes each builtin AddressSum a call of one small function. The runtime knows that by its name,
// and may put a 64-bit addition in its place.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void lowerAddressSums(Program &P);

} // namespace vkcc
