// What the compiler's programs do around their work.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

/// Runs `Work` on a large stack, and returns its exit status. A crash becomes a message.
int runGuarded(function_ref<int()> Work);

} // namespace vkcc
