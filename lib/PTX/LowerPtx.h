// Turns the inline PTX of a CUDA file into plain IR. Instructions.def lists what is supported.
//
// The text of an asm statement is parsed, and each instruction becomes LLVM's own or a call of a
// routine that is written in C++. Registers become local variables. A block of PTX may span several
// asm statements of one function, and the carry flag lasts across functions too.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Requires the front end's IR, before any other step. Ensures that a CUDA file has no asm
/// statement left. One that is not supported becomes a call that is refused if a kernel reaches it.
void lowerPtx(Program &P);

/// Gives each kernel its own carry flag, and makes `exit` a return. Requires that all calls are
/// inlined.
void finishPtx(Program &P);

} // namespace vkcc
