// Which functions may come to an instruction of some kind.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

using FunctionSet = SmallPtrSet<const Function *, 16>;

/// The functions that hold a `Wanted` instruction, or call one that does.
FunctionSet functionsThatReach(const Module &M, function_ref<bool(const Instruction &)> Wanted);

} // namespace vkcc
