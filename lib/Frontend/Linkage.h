// Turns the module of a host program into one that stands alone.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// On a shared variable that no other file can name.
constexpr StringLiteral PrivateAttribute = "vkcc-private";

/// Makes `Variable` a declaration of type `Ty`, whose constructor never runs.
void makeDeclaration(GlobalVariable &Variable, Type *Ty);

/// Drops the values of the host's variables, and what is meant for a CPU. Supplies the little of
/// the C++ runtime that virtual tables refer to.
void detachFromHost(Module &M);

/// Once no other file is to come: drops what no kernel reaches, and hides all but the kernels.
void closeModule(Module &M);

} // namespace vkcc
