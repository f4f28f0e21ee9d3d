// Creates and recognises calls of the operations in Builtins.def.
#pragma once

#include "Support/LLVM.h"

#include <vkcc/detail/builtins.hpp>

namespace vkcc {

enum class Builtin : uint8_t {
#define BUILTIN(Enumerator, Name, Effects) Enumerator,
#include "Support/Builtins.def"
  None
};

enum class Effects : uint8_t {
  Pure,         ///< a function of its operands
  PerLane,      ///< pure, but differs between invocations
  Opaque,       ///< stays where it is, and is the same for all invocations
  Collective,   ///< depends on which lanes execute it together
  Synchronizes, ///< collective, and orders memory
  Writes,       ///< may read and write memory
  Ends          ///< does not return
};

Effects effectsOf(Builtin Which);

/// The builtin that `V` calls, or `None`.
Builtin builtinOf(const Value *V);

CallInst *callBuiltin(IRBuilderBase &B, Builtin Which, Type *Result, ArrayRef<Value *> Args = {});

/// The calls of `Which` in `F`, in order.
SmallVector<CallInst *> callsOf(Function &F, Builtin Which);

/// For CUDA's `threadIdx` and its kin, the builtin that gives each of the three members. Else
/// `None`.
Builtin gridBuiltinOf(const GlobalVariable &Variable);

/// A variable named with this prefix is the shared memory that is sized at launch.
constexpr StringLiteral ExternSharedPrefix = "extern.shared.";

/// The one variable that stands for that memory.
GlobalVariable &dynamicShared(Module &M);

/// Turns calls of the C++ functions in <vkcc/detail/builtins.hpp> into builtins, and makes all
/// variables with `ExternSharedPrefix` one, which is as aligned as any of them.
void adoptBuiltins(Module &M);

/// Operand `Index` of a builtin that takes a constant there.
template <class T = unsigned> T constantOperand(const CallBase &Call, unsigned Index) {
  return static_cast<T>(cast<ConstantInt>(Call.getArgOperand(Index))->getZExtValue());
}

} // namespace vkcc
