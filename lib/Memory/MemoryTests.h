// Answers which memory a pointer leads into, as CUDA's `__isShared` and its kin ask.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Replaces the builtin MemoryOf by a constant where the pointer's objects are known, and otherwise
/// by tests of its bits. Requires that pointer arguments are exposed.
void answerMemoryTests(Program &P);

} // namespace vkcc
