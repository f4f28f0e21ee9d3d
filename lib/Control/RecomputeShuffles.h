// Replaces a shuffle by the code that computes its value, where that follows from the lane's
// position alone. PTX's `ldmatrix` takes each row's address from another lane, and such shuffles
// would cost as much as its loads.
//
// Requires lowered memory. Takes only shuffles without a mask, which never pair across branches.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void recomputeShuffles(Function &Kernel);

} // namespace vkcc
