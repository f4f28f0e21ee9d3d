// --resource-usage: what each kernel needs of a device.
#pragma once

#include "Support/LLVM.h"
#include "abi/reflection.hpp"

namespace vkcc {

void printResourceUsage(raw_ostream &OS, const abi::Reflection &Module);

} // namespace vkcc
