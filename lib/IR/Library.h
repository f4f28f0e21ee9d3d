// The device library (lib/Device), which the compiler carries as bitcode.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Whether the library has the C function that `Declaration` declares.
bool libraryDefines(const Function &Declaration);

/// Whether `linkLibrary` brought `F` in.
bool isFromLibrary(const Function &F);

/// Calls the C function `Name`, or the routine of Device/Routines.h that is `__vkcc_` and `Name`.
CallInst *callLibrary(IRBuilderBase &B, const Twine &Name, Type *Result, ArrayRef<Value *> Args);

/// Whether `I` calls that routine, once the library is linked.
bool callsRoutine(const Instruction &I, StringRef Name);

/// Whether it calls one that computes each half of a word from the same halves of its operands.
bool computesOnHalves(const Instruction &I);

/// Defines the library functions that are called, and inlines them, except large ones that take
/// only numbers. Returns whether there were any.
bool linkLibrary(Program &P);

} // namespace vkcc
