// Expands the operations that no device has, until none is left: an expansion may call the device
// library, whose code may need expanding in turn.
//
// Ensures that values are scalars; that floating-point arithmetic is in float, or in double if that
// is native, and correctly rounded unless its flags allow otherwise; and that the integer
// operations which remain are ones that `legalizeIntegers` can split into words.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void expandOperations(Program &P);

/// Splits aggregates and vectors into their scalars.
void flattenValues(Function &F);

/// These return the replacement of `I`, `I` itself to have it erased, or null to keep it.
/// `HasInt64` says whether the function may use 64-bit integers.
Value *expandIntrinsic(Instruction &I);
Value *expandDivision(Instruction &I);
Value *expandConversion(Instruction &I, const Options &Opts, bool HasInt64);
Value *expandFloat(Instruction &I, const Options &Opts);

/// Whether the device computes with `Ty` itself.
inline bool isNativeFloat(const Type *Ty, const Options &Opts) {
  return Ty->isFloatTy() || (Ty->isDoubleTy() && Opts.nativeFloat64());
}

/// The library's functions serve kernels with and without 64-bit integers, so they have none.
inline bool mayUseInt64(const Function &F, const Options &Opts) {
  return Opts.nativeInt64() && isKernel(F);
}

} // namespace vkcc
