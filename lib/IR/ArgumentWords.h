// Reads the push constants and the argument block; docs/abi.md gives their layout.
#pragma once

#include "IR/Access.h"

namespace vkcc {

Value *pushWord(IRBuilderBase &B, unsigned Offset);
Value *argumentWord(Program &P, IRBuilderBase &B, unsigned Offset);

/// The low and high words of the pointer in `Slot`.
std::pair<Value *, Value *> slotWords(Program &P, IRBuilderBase &B, int Slot);

/// Word `Index` of the report buffer or of the spilled arguments.
Access wordOfSlot(Program &P, IRBuilderBase &B, int Slot, Value *Index);

/// The start of memory that the runtime supplies; see Memory/Supplies.h.
Value *suppliedPointer(IRBuilderBase &B, abi::Supply Which);
/// This workgroup's position among those of its dispatch. The runtime cuts a grid into dispatches
/// whose scratch space it can afford.
Value *groupInDispatch(IRBuilderBase &B);

} // namespace vkcc
