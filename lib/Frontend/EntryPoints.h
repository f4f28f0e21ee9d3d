// The function without parameters that a device starts, and that calls the kernel's own function.
#pragma once

#include "Support/Program.h"

namespace vkcc {

struct ParameterType {
  Type *InMemory;
  Align Alignment;
};

/// Returns false if a function that is only declared already has the kernel's name.
bool addEntryPoint(Function &Body, const abi::Kernel &Info, ArrayRef<ParameterType> Parameters);

} // namespace vkcc
