// Loads, stores and atomics.
#include "SPIRV/FunctionEmitter.h"

#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc::spirv {
namespace {

using spv::Capability;

Op updateOpcode(AtomicRMWInst::BinOp Operation) {
  switch (Operation) {
  case AtomicRMWInst::Add:
    return Op::OpAtomicIAdd;
  case AtomicRMWInst::Sub:
    return Op::OpAtomicISub;
  case AtomicRMWInst::And:
    return Op::OpAtomicAnd;
  case AtomicRMWInst::Or:
    return Op::OpAtomicOr;
  case AtomicRMWInst::Xor:
    return Op::OpAtomicXor;
  case AtomicRMWInst::Min:
    return Op::OpAtomicSMin;
  case AtomicRMWInst::Max:
    return Op::OpAtomicSMax;
  case AtomicRMWInst::UMin:
    return Op::OpAtomicUMin;
  case AtomicRMWInst::UMax:
    return Op::OpAtomicUMax;
  case AtomicRMWInst::FAdd:
    return Op::OpAtomicFAddEXT;
  default:
    return Op::OpAtomicExchange;
  }
}

std::optional<Requirement> atomicRequirement(const Type &Ty, bool Shared) {
  constexpr StringLiteral Extension = "SPV_EXT_shader_atomic_float_add";
  if (Ty.isFloatTy())
    return {{Capability::AtomicFloat32AddEXT,
             Shared ? "shared-float32-atomic-add" : "buffer-float32-atomic-add", Extension}};
  if (Ty.isDoubleTy())
    return {{Capability::AtomicFloat64AddEXT,
             Shared ? "shared-float64-atomic-add" : "buffer-float64-atomic-add", Extension}};
  if (Ty.isIntegerTy(64))
    return {{Capability::Int64Atomics, Shared ? "shared-int64-atomics" : "buffer-int64-atomics"}};
  return std::nullopt;
}

} // namespace

Id FunctionEmitter::pointerTo(const Access &Where, Type *Stored) {
  if (!Where.Variable)
    return addressOf(Where, Stored);
  Operands Path{Where.isIn(Space::Private) ? id(Where.Variable)
                                           : Decls.variable(*Where.Variable, Where.Shared)};
  if (Where.isIn(Space::Descriptor))
    Path.push_back(Decls.word(0));
  Path.push_back(id(Where.Index));
  return Out.op(Op::OpAccessChain,
                Decls.pointerType(storageClassOf(*Where.Variable), Decls.type(Stored)), Path);
}

Id FunctionEmitter::addressOf(const Access &Where, Type *Stored) {
  const Id Words =
      Out.op(Op::OpCompositeConstruct, Decls.wordType(2), {id(Where.Low), id(Where.High)});
  const Id Array =
      Out.op(Op::OpBitcast, Decls.addressType(Stored, Where.Stride, Where.Shared), {Words});
  Operands Path{Array, Decls.word(0), id(Where.Index)};
  if (Where.Stride != sizeOf(P.M, Stored))
    Path.push_back(Decls.word(0));
  return Out.op(Op::OpAccessChain,
                Decls.pointerType(spv::StorageClass::PhysicalStorageBuffer, Decls.type(Stored)),
                Path);
}

void FunctionEmitter::emitLoadOrStore(CallInst &Call, const Access &Where) {
  const Value *Written =
      Call.getType()->isVoidTy() ? Call.getArgOperand(Access::NumOperands) : nullptr;
  const bool InWords =
      Where.Variable && Where.Variable->getValueType()->getArrayElementType()->isIntegerTy(32);
  const bool Small = Where.SmallSize != 0 && !InWords;
  Type *Stored = Small     ? Type::getIntNTy(Call.getContext(), 8 * Where.SmallSize)
                 : Written ? Written->getType()
                           : Call.getType();
  const Id Pointer = pointerTo(Where, Stored);
  if (Where.SmallSize != 0 && InWords)
    Out.name(Pointer, Where.SmallSize == 1 ? VKCC_BYTE_VIEW_NAME : VKCC_SHORT_VIEW_NAME);
  Operands Args{Pointer};
  if (Written)
    Args.push_back(Small ? Out.op(Op::OpUConvert, Decls.type(Stored), {id(Written)}) : id(Written));
  const auto Volatile =
      Where.isVolatile() ? spv::MemoryAccessMask::Volatile : spv::MemoryAccessMask::MaskNone;
  if (!Where.Variable)
    Args.append({Volatile | spv::MemoryAccessMask::Aligned, Where.Alignment});
  else if (Where.isVolatile())
    Args.push_back(Volatile);

  if (Written)
    Out.instruction(Op::OpStore, Args);
  else if (Small)
    define(Call, Call.hasRetAttr(Attribute::SExt) ? Op::OpSConvert : Op::OpUConvert,
           {Out.op(Op::OpLoad, Decls.type(Stored), Args)});
  else
    define(Call, Op::OpLoad, Args);
}

void FunctionEmitter::emitAtomic(CallInst &Call, const Access &Where) {
  const Builtin Which = builtinOf(&Call);
  const auto Arg = [&](unsigned Index) { return Call.getArgOperand(Access::NumOperands + Index); };
  Type *Ty = Which == Builtin::AtomicStore ? Arg(0)->getType() : Call.getType();
  const bool Shared =
      Where.Variable && storageClassOf(*Where.Variable) == spv::StorageClass::Workgroup;
  if (const auto Need = atomicRequirement(*Ty, Shared))
    require(*Need);

  const Id Pointer = pointerTo(Where, Ty);
  const Id Scope = Decls.word(Shared ? spv::Scope::Workgroup : spv::Scope::Device);
  const Id Relaxed = Decls.word(0);
  if (Which == Builtin::AtomicLoad)
    define(Call, Op::OpAtomicLoad, {Pointer, Scope, Relaxed});
  else if (Which == Builtin::AtomicStore)
    Out.instruction(Op::OpAtomicStore, {Pointer, Scope, Relaxed, id(Arg(0))});
  else if (Which == Builtin::Exchange)
    define(Call, Op::OpAtomicCompareExchange,
           {Pointer, Scope, Relaxed, Relaxed, id(Arg(1)), id(Arg(0))});
  else
    define(Call, updateOpcode(constantOperand<AtomicRMWInst::BinOp>(Call, Access::NumOperands)),
           {Pointer, Scope, Relaxed, id(Arg(1))});
}

} // namespace vkcc::spirv
