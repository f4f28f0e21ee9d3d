// The argument block and the push constants; docs/abi.md gives their layout.
#pragma once

#include "Memory/Access.h"

namespace vkcc {

/// Places every parameter in its kernel's argument block, and lists the pointers there.
/// Requires the stored sizes in the reflection to be final.
void layOutArguments(Program &P);

/// Replaces the plain loads of pointer arguments by the builtin, which says which slot each is.
void exposePointerArguments(Program &P);

/// Replaces the variables of Space::Parameter by reads of the argument block. A parameter that is
/// indexed at run time is first copied to private memory, unless it lies in a buffer anyway.
/// Requires that no load is of a vector or an aggregate.
void lowerArguments(Program &P);

Value *pushWord(IRBuilderBase &B, unsigned Offset);
Value *argumentWord(Program &P, IRBuilderBase &B, unsigned Offset);

/// The low and high words of the pointer in `Slot`.
std::pair<Value *, Value *> slotWords(Program &P, IRBuilderBase &B, int Slot);

/// Word `Index` of the report buffer or of the spilled arguments.
Access wordOfSlot(Program &P, IRBuilderBase &B, int Slot, Value *Index);

} // namespace vkcc
