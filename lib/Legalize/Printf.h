// Rewrites printf as the writing of a record to the report buffer; docs/abi.md gives its layout.
// Refuses `%n`, and arguments that are not numbers or pointers.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void lowerPrintf(Program &P);

} // namespace vkcc
