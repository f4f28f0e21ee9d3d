// A module on its way through the pipeline, and the attributes by which passes know its parts.
#pragma once

#include "Support/Diagnostics.h"
#include "Support/Kernels.h"
#include "Support/Options.h"

namespace vkcc {

class Shapes;

struct Program {
  Module &M;
  const Options &Opts;
  Diagnostics &Diags;
  abi::Reflection Reflection;
  /// What the marks of IR/Marks.h refer to; null if the module has none.
  Shapes *Marked = nullptr;

  /// The reflection of `Kernel`.
  abi::Kernel &info(const Function &Kernel);
  /// Adds a place that prints or fails to the kernel that holds `At`, and returns its index.
  unsigned addSite(const Instruction &At, abi::Site Site);
  SmallVector<Function *> kernels() const;
  /// The kernels, and the library functions that stay functions.
  SmallVector<Function *> definitions() const;
};

/// On a barrier that need not order accesses to buffers.
constexpr StringLiteral SharedOnlyMetadata = "vkcc.shared_only";
/// On an access to a buffer through which a barrier lets invocations pass values.
constexpr StringLiteral CoherentMetadata = "vkcc.coherent";

/// A call of a function named with this prefix is refused. The message follows the name's first
/// colon.
constexpr StringLiteral RefusedPrefix = "refused.";

/// On the arrays of the stack that replaces recursion.
constexpr StringLiteral StackMetadata = "vkcc.stack";

/// On a variable: its index in the reflection's `variables`.
constexpr StringLiteral VariableAttribute = "vkcc-variable";
/// On a table that the source puts into constant memory.
constexpr StringLiteral ConstantMemoryAttribute = "vkcc-constant-memory";
/// On a variable: its index in the reflection's `constants`, and the bits of its default.
constexpr StringLiteral SpecAttribute = "vkcc-spec";
constexpr StringLiteral DefaultAttribute = "vkcc-default";

/// Where a variable lives. Until memory is lowered, all pointers are in address space 0, and a
/// global variable carries its space as an attribute.
enum class Space : uint8_t {
  Constant,      ///< has an initializer; the default
  Parameter,     ///< one kernel parameter; its slot is its index
  Shared,        ///< one per workgroup
  DynamicShared, ///< shared, and its end is chosen at launch
  PerInvocation, ///< shared, with its elements once for each invocation of whole warps
  Private,       ///< one per invocation
  Descriptor     ///< a view of a storage buffer; its slot is the binding
};

Space spaceOf(const GlobalVariable &Variable);
unsigned slotOf(const GlobalVariable &Variable);
void setSpace(GlobalVariable &Variable, Space Where, unsigned Slot = 0);
GlobalVariable *createVariable(Module &M, Type *Ty, Space Where, const Twine &Name,
                               unsigned Slot = 0);

} // namespace vkcc
