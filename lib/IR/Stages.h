// The forms that the IR takes on its way through the pipeline. Each keeps the rules of those before
// it, and adds its own.
//
//   Source      LLVM's rules. Kernels take nothing and return nothing. Builtins have the signatures
//               of Builtins.def.
//   Inlined     Each kernel is one function. Every call is direct, and leads to a builtin, an
//               intrinsic or the device library.
//   Lowered     No instruction makes or uses a pointer. Memory is reached through Access.h.
//   Legal       Values are i1, i32, i64, float, double, vectors of up to four, or matrices. There
//               is no switch.
//   Structured  Loops and selections nest as SPIR-V demands, and dominators come first.
//
// Builtins.def also gives the last stage in which each builtin may occur.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

enum class Stage : uint8_t { Source, Inlined, Lowered, Legal, Structured };

constexpr std::array<StringLiteral, 5> StageNames{"source", "inlined", "lowered", "legal",
                                                  "structured"};

/// The first rule of the stage that `M` breaks, and where; nothing if it keeps them all.
std::optional<std::string> verifyStage(const Module &M, Stage Wanted);

} // namespace vkcc
