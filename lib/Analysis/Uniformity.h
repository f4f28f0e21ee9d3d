// Which values and branches may differ between the invocations of a workgroup.
#pragma once

#include "Support/LLVM.h"

#include "llvm/Analysis/UniformityAnalysis.h"

namespace vkcc {

/// Requires lowered memory. Valid while the function does not change.
class Uniformity {
public:
  explicit Uniformity(Function &F);

  bool isDivergent(const Use &Operand) const { return Info->isDivergentUse(Operand); }
  bool branchesApart(const BasicBlock &Block) const { return Info->hasDivergentTerminator(Block); }

private:
  FunctionAnalysisManager Analyses;
  UniformityInfo *Info;
};

} // namespace vkcc
