// Works out calls of math functions on constants in host code, where GCC does and LLVM does not.
//
// libstdc++ counts on that: each draw from a real distribution of <random> takes two logarithms
// of constants in `long double`, which would cost more than all the rest.
#pragma once

#include "llvm/Passes/PassBuilder.h"

namespace vkcc {

void addHostMathFolding(llvm::PassBuilder &Builder);

} // namespace vkcc
