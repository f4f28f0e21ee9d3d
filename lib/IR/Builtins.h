// Creates and recognises calls of the operations in Builtins.def.
#pragma once

#include "IR/Stages.h"

#include <vkcc/detail/builtins.hpp>

namespace vkcc {

enum class Builtin : uint8_t {
#define BUILTIN(Enumerator, ...) Enumerator,
#include "IR/Builtins.def"
  None
};

enum class Effects : uint8_t {
  Pure,         ///< a function of its operands
  Partial,      ///< pure, but not defined for all operands, so it stays behind its conditions
  PerLane,      ///< pure, but differs between invocations
  Opaque,       ///< stays where it is, and is the same for all invocations
  Collective,   ///< depends on which lanes execute it together
  Synchronizes, ///< collective, and orders memory
  Writes,       ///< may read and write memory
  Ends          ///< does not return
};

/// The sets of builtins that passes treat alike.
enum class Family : uint8_t {
  Other = 0,
  GridPosition = 1,
  Subgroup = 2, ///< involves the lanes of a subgroup or a warp that are there together
  Warp = 4,
  FloatMath = 8,
  MemoryAccess = 16,
  Merge = 32,
  Matrix = 64
};

/// A row of Builtins.def.
struct BuiltinInfo {
  StringLiteral Name;
  StringLiteral Signature;
  Effects Has;
  Family Families;
  Stage Last;
};

/// `Which` is not `None`.
const BuiltinInfo &infoOf(Builtin Which);
inline Effects effectsOf(Builtin Which) { return infoOf(Which).Has; }
bool belongsTo(Builtin Which, Family Wanted);

/// The builtin that `V` calls, or `None`.
Builtin builtinOf(const Value *V);

inline bool isSubgroupOperation(const Instruction &I) {
  return belongsTo(builtinOf(&I), Family::Subgroup);
}
/// An operation, or a question about the subgroup.
inline bool involvesSubgroup(const Instruction &I) {
  return isSubgroupOperation(I) ||
         is_contained({Builtin::SubgroupSize, Builtin::SubgroupLane, Builtin::SubgroupId},
                      builtinOf(&I));
}
inline bool isWarpOperation(const Instruction &I) { return belongsTo(builtinOf(&I), Family::Warp); }
inline bool isAccess(Builtin Which) { return belongsTo(Which, Family::MemoryAccess); }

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

/// Turns calls of `clock` and of the functions in <vkcc/detail/builtins.hpp> into builtins. Makes
/// all variables with `ExternSharedPrefix` one, which is as aligned as any of them.
void adoptBuiltins(Module &M);

/// Operand `Index` of a builtin that takes a constant there.
template <class T = unsigned> T constantOperand(const CallBase &Call, unsigned Index) {
  return static_cast<T>(cast<ConstantInt>(Call.getArgOperand(Index))->getZExtValue());
}

} // namespace vkcc
