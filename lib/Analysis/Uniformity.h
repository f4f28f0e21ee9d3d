// Which values and branches may differ between the invocations of a workgroup.
#pragma once

#include "Analysis/Target.h"

#include "llvm/Analysis/UniformityAnalysis.h"

namespace vkcc {

/// Requires lowered memory. Valid while the function does not change.
class Uniformity {
public:
  /// `Same` are values that are known to be uniform.
  explicit Uniformity(Function &F, const ValueSet *Same = nullptr);

  bool isDivergent(const Use &Operand) const { return Info->isDivergentUse(Operand); }
  bool branchesApart(const BasicBlock &Block) const { return Info->hasDivergentTerminator(Block); }

private:
  FunctionAnalysisManager Analyses;
  UniformityInfo *Info;
};

} // namespace vkcc
