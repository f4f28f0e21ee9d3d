// Writes a program as SPIR-V.
//
// Requires what the pipeline leaves: values of type i1, i32, i64, float, double and short vectors
// of them; memory accessed only through the builtins of IR/Access.h; structured control flow.
// Ensures a module that SPIRV-Tools accepts for Vulkan, with the reflection inside it.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Completes `P.Reflection`. Returns nothing after reporting an error.
std::optional<std::vector<uint32_t>> emitModule(Program &P);

std::string disassemble(ArrayRef<uint32_t> Words);

} // namespace vkcc
