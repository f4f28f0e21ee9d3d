// What is known of a 64-bit integer before it is narrowed.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

/// The ways in which a value is sure to fit 32 bits.
struct Fit {
  bool Signed = false;
  bool Unsigned = false;

  Fit operator&(Fit Other) const { return {Signed && Other.Signed, Unsigned && Other.Unsigned}; }
};

/// The values that `V` is a choice of, through phis and selects.
SmallVector<Value *> choicesOf(Value *V);

/// Valid while the function does not change.
class Ranges {
public:
  explicit Ranges(Function &F);
  ~Ranges();

  ConstantRange of(Value *V, Instruction &At);
  Fit fit(Value *V, Instruction &At);

private:
  struct Analyses;
  std::unique_ptr<Analyses> Known;
};

} // namespace vkcc
