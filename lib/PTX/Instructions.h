// The functions that turn instructions into IR; Instructions.def says which takes which.
#pragma once

#include "PTX/Machine.h"

namespace vkcc::ptx {

/// The device's routines (Device/Ptx.cpp), which the compiler carries as bitcode.
class Routines {
public:
  explicit Routines(Module &Into);

  /// Calls the routine of the first computed row that fits `S`, or fails.
  void compute(Machine &M, const Statement &S);
  /// Defines the routines that were called.
  void link();

private:
  Function *find(size_t Row, Kind Type, Kind Source) const;
  bool usesWideTypes(Function &Routine);

  Module &Into;
  std::unique_ptr<Module> Library;
  /// Calls that `link` gives a routine for their modifiers alone.
  SmallVector<CallInst *> Calls;
};

// Each takes from `W` the words that it understands.
void lowerLoad(Machine &M, const Statement &S, Words &W);
void lowerStore(Machine &M, const Statement &S, Words &W);
void lowerAtomic(Machine &M, const Statement &S, Words &W);
void lowerAsyncCopy(Machine &M, const Statement &S, Words &W);
void lowerBarrier(Machine &M, const Statement &S, Words &W);
void lowerMatrixProduct(Machine &M, const Statement &S, Words &W);
void lowerMatrixMove(Machine &M, const Statement &S, Words &W);
void lowerFence(Machine &M, const Statement &S, Words &W);
void lowerAddressConversion(Machine &M, const Statement &S, Words &W);
void lowerSpaceTest(Machine &M, const Statement &S, Words &W);
void lowerCachePolicy(Machine &M, const Statement &S, Words &W);

} // namespace vkcc::ptx
