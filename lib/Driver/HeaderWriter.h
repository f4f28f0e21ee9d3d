// Writes the C++ header of `--emit=header`, which builds on <vkcc/launcher.hpp>.
#pragma once

#include "Driver/CompiledModule.h"
#include "Support/LLVM.h"

namespace vkcc {

/// Embeds the variants, and declares a launcher for each kernel in namespace `<Stem>_kernels`.
std::string writeHeader(StringRef Stem, ArrayRef<CompiledModule> Modules);

} // namespace vkcc
