// Computes a loop's values for other iterations than the present one, where they follow from its
// counters alone.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

class Lookahead {
public:
  /// Some values of one iteration. It starts with the header's phis.
  using Iteration = DenseMap<Value *, Value *>;

  /// Requires a preheader and one latch.
  explicit Lookahead(const Loop &L);

  /// Whether the loop is left only by its header, on a condition that can be computed.
  bool knowsEnd();
  bool canCompute(Value *V);
  /// Counts `Load` as computable. Its copies must be added to the iterations by the caller.
  void assumeKnown(LoadInst &Load);

  /// The iteration whose phis are `Of(phi)`.
  Iteration start(function_ref<Value *(PHINode &)> Of) const;
  Iteration next(IRBuilderBase &B, Iteration &Before) const;
  Value *compute(IRBuilderBase &B, Value *V, Iteration &In) const;
  /// Whether `In` gets past the header.
  Value *runs(IRBuilderBase &B, Iteration &In) const;

private:
  const Loop &L;
  SmallSetVector<PHINode *, 4> Counters;
  DenseMap<const Value *, bool> Known;
};

/// Whether `I` reads a parameter, or a buffer that none of `Writes` may change.
bool isSteadyLoad(const Instruction &I, ArrayRef<const Value *> Writes);

} // namespace vkcc
