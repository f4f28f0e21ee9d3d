// Where the indices of a block's accesses differ only in a constant, as in `a[row + 4 * i]` and
// `a[row + (4 * i + 1)]`, makes the later addresses from the first. Later steps then see that they
// are neighbours.
//
// LLVM's `separate-const-offset-from-gep` has the same aim, but mistakes sums that may wrap.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void separateOffsets(Program &P);

} // namespace vkcc
