// The rules by which 64-bit integer arithmetic is narrowed.
//
// The low 32 bits of a sum, a product or a bitwise operation depend only on the low 32 bits of the
// operands, so these can wrap around unnoticed, as `i--` does at the end of a loop. A value has to
// fit only where it is *observed*: compared, divided, shifted right, converted or stored. Those
// operations say themselves whether they are signed. The first row that applies decides:
//
//   Row              The operands of the observer                 What becomes of it
//   -----------------------------------------------------------------------------------------------
//   Fit              provably fit the way that it sees them       32 bits
//   FitUnsigned      provably fit as unsigned, and it is signed   the unsigned operation, in 32
//   bits FitDifferently   provably fit in different ways (comparison)  64 bits, on the extended
//   twins StayWide         may be a limit (Limits.h) and it is no       64 bits
//                    store; are a byte offset, which has 33
//                    bits; or go to a case that does not fit
//   ConstantMisfit   include a constant that does not fit         refused
//   Unproven         are anything else                            32 bits, and a check at run time
#pragma once

#include "Analysis/Ranges.h"
#include "Narrowing/State.h"

namespace vkcc {

/// How an observer is narrowed.
struct Plan {
  bool Unsigned = false;
  bool Checked = false;
  /// The operands of a comparison fit in different ways; `Unsigned` is about the first.
  bool Mixed = false;
};

/// Nothing if `I` is no observer, or stays wide. `NearLimit` says that an operand may be a limit.
std::optional<Plan> planObserver(Narrowing &N, Instruction &I, Ranges &Known, bool NearLimit);

/// Whether `I` observes its 64-bit operands as unsigned, as signed, or not at all. Comparisons,
/// offsets and conversions from floating point are not counted here.
std::optional<bool> observesUnsigned(const Instruction &I);

/// The operands that must fit.
SmallVector<Value *> observed(Instruction &I);

/// Whether `I` makes what is stored by a kernel that keeps limits in memory.
bool storesLimits(const Narrowing &N, const Instruction &I, bool Unsigned);

} // namespace vkcc
