// The places where a narrowed integer leaves the invocation's values, or enters them.
#pragma once

#include "Narrowing/State.h"

namespace vkcc {

/// On an instruction that computes with the source's 64-bit integers.
constexpr StringLiteral SourceMetadata = "vkcc.long";
/// On the extension of a value from memory, which may be the code of a limit.
constexpr StringLiteral LoadedMetadata = "vkcc.loaded";

inline bool isLong(const Value *V) { return V->getType()->isIntegerTy(64); }
inline bool isFit(const Value *V) { return builtinOf(V) == Builtin::FitInteger; }

/// Makes loads, stores, atomics and subgroup operations 32 bits wide, with an extension after them
/// and `fit_integer` before. Turns local records into values, as a number in one is no more stored
/// than one in a plain variable. Tags the source's instructions, as that adds others.
void narrowIntegerMemory(Narrowing &N, Function &Kernel);

/// Warns, once for a kernel, that a value at `At` may not fit.
void warnOfWrap(Narrowing &N, const Instruction &At);
/// Reports an overflow just after the condition `Holds`, if it is false.
void failUnless(Narrowing &N, Instruction &Holds);

} // namespace vkcc
