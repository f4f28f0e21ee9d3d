// The versions of a kernel.
//
// A kernel's first entry point bears its source name and asks the least of the device and the
// launch. Each further one is a copy with more *traits*: things that it assumes or needs, and is
// faster for. Passes ask for a trait; the entry point's name only has to be unique.
#pragma once

#include "IR/Program.h"

#include "llvm/Transforms/Utils/ValueMapper.h"

namespace vkcc {

enum class Trait : uint8_t {
  Apart,              ///< the buffers are distinct and aligned; see Optimize/Apart.h
  NativeFloatAtomics, ///< the device adds floats atomically; see Legalize/Atomics.h
  NativeWarps         ///< the device's subgroups are warps; see Control/Warps.h
};

bool hasTrait(const Function &Kernel, Trait Which);

/// Copies `Kernel` and its reflection, and gives the copy one more trait. `Copies` may say what
/// the copy uses in place of some variables.
Function &addVersion(Program &P, Function &Kernel, Trait Added, ValueToValueMapTy &Copies);
Function &addVersion(Program &P, Function &Kernel, Trait Added);
void eraseVersion(Program &P, Function &Version);

/// Makes the reflection of each further version one of its kernel's `alternatives`.
void nestVersions(Program &P);

} // namespace vkcc
