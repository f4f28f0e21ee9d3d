// The versions of a kernel.
//
// A kernel's first entry point bears its source name and asks the least of the device and the
// launch. Each further one is a copy with more *traits*: things that it assumes or needs, and is
// faster for. Passes ask for a trait; the entry point's name only has to be unique.
#pragma once

#include "IR/Builtins.h"
#include "IR/Program.h"

namespace vkcc {

enum class Trait : uint8_t {
  Apart,              ///< the buffers are distinct and aligned; see Optimize/Apart.h
  NativeFloatAtomics, ///< the device adds floats atomically; see Legalize/Atomics.h
  NativeMatrices,     ///< the device's matrix units multiply; see Legalize/Matrices.h
  NativeSamplers,     ///< the device's samplers filter images; see Legalize/Samplers.h
  NativeWarps,        ///< the device's subgroups are warps; see Control/Warps.h
  SharedInScratch,    ///< its shared variables are in a buffer; see Memory/SharedScratch.h
  Wide                ///< it indexes with 64 bits, and so is slower; see Memory/Pointers.h
};

/// Of a version with `NativeWarps` that cannot have two warps in one subgroup.
constexpr StringLiteral WholeWarpsAttribute = "vkcc-whole-warps";

bool hasTrait(const Function &Kernel, Trait Which);

/// Copies `Kernel` and its reflection, and gives the copy one more trait.
Function &addVersion(Program &P, Function &Kernel, Trait Added);
void eraseVersion(Program &P, Function &Version);

/// Replaces each call of the builtin `Query` by `Answer`, and erases the code that is ruled out.
void answerQuery(Function &Version, Builtin Query, bool Answer);

/// Gives `Kernel` a version for buffers of 4 GiB and more, if it is a first version that can have
/// one and has none yet. Call this before changing it in a way that relies on smaller buffers.
void ensureWideVersion(Program &P, Function &Kernel);

/// Makes the reflection of each further version one of its kernel's `alternatives` or `wide`.
void nestVersions(Program &P);

} // namespace vkcc
