// The limits of the 64-bit types under narrowing, such as `LONG_MAX`, `SIZE_MAX` and `DBL_MAX`.
//
// Programs use them as sentinels, so they must work although they do not fit. An integer that may
// be a limit keeps its 64 bits while it is in a register. If a kernel also has one in memory, then
// in all the memory of that kernel the last three values at each end of the 32-bit range are
// *codes* for those of the 64-bit range. Codes keep the order, so atomic minima and maxima work on
// them. The numbers that the codes would otherwise be no longer fit. The reflection's `limits` tell
// the runtime, which converts buffers to match.
//
// `DBL_MAX` is `FLT_MAX` inside a kernel, and the runtime turns it back in the same way.
#pragma once

#include "Narrowing/State.h"

namespace vkcc {

constexpr abi::Limits limitsOf(bool Unsigned) {
  return Unsigned ? abi::Limits::unsigned64 : abi::Limits::signed64;
}

bool isLimit(int64_t Value, bool Unsigned);

/// The 32 bits for a constant in the memory of `Kernel`, or nothing if it does not fit.
std::optional<uint32_t> storeConstant(Narrowing &N, const Function &Kernel, int64_t Value,
                                      bool Unsigned);
/// Notes that `Kernel` has a double with this value.
void noteConstant(Narrowing &N, const Function &Kernel, double Value);
/// Refuses the kernels that have both a limit and a constant that is stored as its code.
void refuseLookalikes(Narrowing &N);

/// The 32 bits that memory holds for `Wide`, whose low half is `Low`, and the way back.
Value *encodeLimits(IRBuilderBase &B, Value *Wide, Value *Low, bool Unsigned);
Value *decodeLimits(IRBuilderBase &B, Value *Stored, bool Unsigned);

/// Decides which limits `Kernel` keeps in memory, and decodes what it loads. Returns the values
/// that may be limits, or be computed from them. Requires `narrowIntegerMemory`.
DenseSet<const Value *> traceLimits(Narrowing &N, Function &Kernel);

} // namespace vkcc
