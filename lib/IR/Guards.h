// The conditions under which code guards against a fault of a driver. They depend on a
// specialization constant, so other drivers fold the guards away. `Guard` is a VKCC_GUARD_ bit.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

Value *isGuarding(IRBuilderBase &B, unsigned Guard);

/// False, though a driver that needs the guard cannot tell, nor conclude it from another `Number`.
Value *guardedFalse(IRBuilderBase &B, unsigned Guard, unsigned Number);

/// The same on every driver.
Value *hiddenFalse(IRBuilderBase &B, unsigned Number = 0);

/// Whether the driver may find `V` to be a constant, once it has the specialization constants.
bool isFixedLater(const Value *V);

} // namespace vkcc
