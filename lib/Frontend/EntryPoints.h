// The function without parameters that a device starts, and that calls the kernel's own function.
#pragma once

#include "IR/Marks.h"
#include "IR/Program.h"

namespace vkcc {

struct ParameterType {
  Type *InMemory;
  Align Alignment;
  const Shape *Marked; ///< null unless the module has marks
};

/// Returns false if a function that is only declared already has the kernel's name.
bool addEntryPoint(Function &Body, const abi::Kernel &Info, ArrayRef<ParameterType> Parameters);

} // namespace vkcc
