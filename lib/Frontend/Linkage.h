// Turns the module of a host program into one that stands alone.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Makes `Variable` a declaration of type `Ty`, whose constructor never runs.
void makeDeclaration(GlobalVariable &Variable, Type *Ty);

/// Drops what no kernel reaches, the values of the host's variables, and all that is meant for a
/// linker or a CPU. Supplies the little of the C++ runtime that virtual tables refer to.
void detachFromHost(Module &M);

} // namespace vkcc
