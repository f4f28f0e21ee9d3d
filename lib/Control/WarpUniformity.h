// Which values may differ between the lanes of a warp.
//
// Beyond those that are the same in a workgroup, a warp agrees on the results of votes and
// broadcasts with the full mask. In a block of *whole rows*, whose width is a multiple of 32, it
// also agrees on `threadIdx.y` and `threadIdx.z`, and on `threadIdx.x / 32` and its like.
#pragma once

#include "Analysis/Uniformity.h"

namespace vkcc {

/// Requires lowered memory. Valid while the function does not change.
class WarpUniformity {
public:
  WarpUniformity(Function &Kernel, bool WholeRows);

  bool isDivergent(const Use &Operand) const { return Known->isDivergent(Operand); }

private:
  ValueSet Same;
  std::optional<Uniformity> Known;
};

/// Whether the block has whole rows. The driver folds the result.
Value *hasWholeRows(IRBuilderBase &B);

} // namespace vkcc
