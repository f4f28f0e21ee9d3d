// Refuses a barrier that some invocations of a workgroup provably pass by, to go on working.
//
// The proof evaluates the conditions that lead to the barrier for every invocation of the first
// workgroup, which has the kernel's fixed size, or 64 invocations. Other barriers need no error:
// `unifyBarriers` keeps them from hanging.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void checkBarriers(Program &P);

} // namespace vkcc
