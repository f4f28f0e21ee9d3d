// The builtins, other than memory accesses.
#include "SPIRV/FunctionEmitter.h"

#include <vkcc/abi.h>

namespace vkcc::spirv {
namespace {

using spv::Capability;
using spv::Scope;
using Semantics = spv::MemorySemanticsMask;

constexpr Requirement Vote{Capability::GroupNonUniformVote, "subgroup-vote"};
constexpr Requirement Ballot{Capability::GroupNonUniformBallot, "subgroup-ballot"};
constexpr Requirement Shuffle{Capability::GroupNonUniformShuffle, "subgroup-shuffle"};
constexpr Requirement Arithmetic{Capability::GroupNonUniformArithmetic, "subgroup-arithmetic"};
constexpr Requirement Clock{Capability::ShaderClockKHR, "clock", "SPV_KHR_shader_clock"};
constexpr Requirement Timer{Capability::ShaderClockKHR, "timer", "SPV_KHR_shader_clock"};

constexpr uint32_t SharedMemory = static_cast<uint32_t>(Semantics::AcquireRelease) |
                                  static_cast<uint32_t>(Semantics::WorkgroupMemory);
constexpr uint32_t AllMemory = SharedMemory | static_cast<uint32_t>(Semantics::UniformMemory);

std::optional<GLSLstd450> glslInstruction(Builtin Which) {
  switch (Which) {
  case Builtin::NativeFma:
  case Builtin::NativeMad:
    return GLSLstd450Fma;
  case Builtin::NativeSqrt:
    return GLSLstd450Sqrt;
  case Builtin::NativeRsqrt:
    return GLSLstd450InverseSqrt;
  case Builtin::NativeTrunc:
    return GLSLstd450Trunc;
  case Builtin::NativeRoundEven:
    return GLSLstd450RoundEven;
  case Builtin::NativeExp2:
    return GLSLstd450Exp2;
  case Builtin::NativeLog2:
    return GLSLstd450Log2;
  case Builtin::NativeSin:
    return GLSLstd450Sin;
  case Builtin::NativeCos:
    return GLSLstd450Cos;
  case Builtin::HighestBit:
    return GLSLstd450FindUMsb;
  case Builtin::LowestBit:
    return GLSLstd450FindILsb;
  default:
    return std::nullopt;
  }
}

} // namespace

bool FunctionEmitter::emitBuiltin(CallInst &Call) {
  const Builtin Which = builtinOf(&Call);
  const auto Arg = [&](unsigned Index) { return id(Call.getArgOperand(Index)); };
  const auto Block = [&](unsigned Index) {
    return id(cast<BlockAddress>(Call.getArgOperand(Index))->getBasicBlock());
  };
  if (const auto Glsl = glslInstruction(Which)) {
    defineGlsl(Call, *Glsl, SmallVector<Value *>(Call.args()));
    if (*Glsl == GLSLstd450Fma)
      keepExact(Call);
    if (Which == Builtin::NativeMad && Call.getType()->isFloatTy())
      Out.name(id(&Call), VKCC_MAD_NAME);
    return true;
  }

  if (belongsTo(Which, Family::Matrix))
    return emitMatrix(Call), true;
  switch (Which) {
  case Builtin::MatrixRead:
  case Builtin::MatrixWrite:
    emitMatrixAccess(Call, Access::of(Call));
    break;
  case Builtin::Load:
  case Builtin::Store:
    emitLoadOrStore(Call, Access::of(Call));
    break;
  case Builtin::AtomicLoad:
  case Builtin::AtomicStore:
  case Builtin::Update:
  case Builtin::Exchange:
    emitAtomic(Call, Access::of(Call));
    break;
  case Builtin::Push: {
    const abi::Kernel &Info = P.info(*Call.getFunction());
    const unsigned Bytes = VKCC_PUSH_ARGUMENTS + (Info.spilled ? 8 : Info.arguments_size);
    define(Call, Op::OpLoad,
           {Out.op(Op::OpAccessChain,
                   Decls.pointerType(spv::StorageClass::PushConstant, Decls.wordType()),
                   {Decls.pushConstants(Bytes / 4), Decls.word(0),
                    Decls.word(constantOperand(Call, 0) / 4)})});
    break;
  }
  case Builtin::SpecConstant:
    define(Call, Op::OpCopyObject,
           {Decls.specConstant(constantOperand(Call, 0), constantOperand(Call, 1))});
    break;
  case Builtin::Sample:
    emitSample(Call);
    break;
  case Builtin::NativeDivide:
    define(Call, Op::OpFDiv, {Arg(0), Arg(1)});
    keepExact(Call);
    break;
  case Builtin::Neighbour:
    define(Call, Op::OpIAdd, {Arg(0), Arg(1)});
    Out.name(id(&Call), VKCC_NEIGHBOUR_NAME);
    break;
  case Builtin::MulHigh: {
    const Id Pair = Out.unique(Op::OpTypeStruct, Id::None, {Decls.wordType(), Decls.wordType()});
    define(Call, Op::OpCompositeExtract, {Out.op(Op::OpUMulExtended, Pair, {Arg(0), Arg(1)}), 1});
    break;
  }

  case Builtin::ClockWords:
    require(constantOperand(Call, 0) ? Timer : Clock);
    define(Call, Op::OpReadClockKHR,
           {Decls.word(constantOperand(Call, 0) ? Scope::Device : Scope::Subgroup)});
    break;
  case Builtin::DispatchInvocation:
    emitInput(Call, spv::BuiltIn::LocalInvocationId, constantOperand(Call, 0));
    break;
  case Builtin::DispatchGroup:
    emitInput(Call, spv::BuiltIn::WorkgroupId, constantOperand(Call, 0));
    break;
  case Builtin::DispatchSize:
    emitInput(Call, spv::BuiltIn::NumWorkgroups, constantOperand(Call, 0));
    break;
  case Builtin::SubgroupSize:
    emitInput(Call, spv::BuiltIn::SubgroupSize, std::nullopt);
    break;
  case Builtin::SubgroupLane:
    emitInput(Call, spv::BuiltIn::SubgroupLocalInvocationId, std::nullopt);
    break;
  case Builtin::SubgroupId:
    emitInput(Call, spv::BuiltIn::SubgroupId, std::nullopt);
    break;

  case Builtin::Barrier:
  case Builtin::SubgroupBarrier: {
    if (Which == Builtin::SubgroupBarrier)
      require(SubgroupBasic);
    const Id Among = Decls.word(Which == Builtin::Barrier ? Scope::Workgroup : Scope::Subgroup);
    const bool SharedOnly = !Call.arg_empty() || Call.hasMetadata(SharedOnlyMetadata);
    Out.instruction(Op::OpControlBarrier,
                    {Among, Among, Decls.word(SharedOnly ? SharedMemory : AllMemory)});
    break;
  }
  case Builtin::Fence:
    emitFence(Call);
    break;
  case Builtin::SubgroupElect:
    emitSubgroup(Call, Op::OpGroupNonUniformElect, SubgroupBasic);
    break;
  case Builtin::SubgroupAny:
    emitSubgroup(Call, Op::OpGroupNonUniformAny, Vote);
    break;
  case Builtin::SubgroupAll:
    emitSubgroup(Call, Op::OpGroupNonUniformAll, Vote);
    break;
  case Builtin::SubgroupShuffle:
    emitSubgroup(Call, Op::OpGroupNonUniformShuffle, Shuffle);
    break;
  case Builtin::SubgroupFirst:
    emitSubgroup(Call, Op::OpGroupNonUniformBroadcastFirst, Ballot);
    break;
  case Builtin::SubgroupBallot:
    require(SubgroupBasic);
    require(Ballot);
    define(Call, Op::OpCompositeExtract,
           {Out.op(Op::OpGroupNonUniformBallot, Decls.wordType(4),
                   {Decls.word(Scope::Subgroup), Arg(0)}),
            constantOperand(Call, 1)});
    break;
  case Builtin::SubgroupScan:
    emitScan(Call);
    break;

  case Builtin::SelectionMerge:
    Out.instruction(Op::OpSelectionMerge, {Block(0), spv::SelectionControlMask::MaskNone});
    break;
  case Builtin::LoopMerge:
    Out.instruction(Op::OpLoopMerge,
                    {Block(0), Block(1),
                     constantOperand<bool>(Call, 2) ? spv::LoopControlMask::DontUnroll
                                                    : spv::LoopControlMask::MaskNone});
    break;
  default:
    return false;
  }
  return true;
}

void FunctionEmitter::emitInput(CallInst &Call, spv::BuiltIn Which, std::optional<unsigned> Axis) {
  if (Axis)
    return define(Call, Op::OpCompositeExtract,
                  {Out.op(Op::OpLoad, Decls.wordType(3), {Decls.input(Which, 3)}), *Axis});
  require(SubgroupBasic);
  define(Call, Op::OpLoad, {Decls.input(Which, 1)});
}

void FunctionEmitter::emitFence(CallInst &Call) {
  const bool Device = constantOperand<detail::scope>(Call, 1) >= detail::scope::device;
  Out.instruction(Op::OpMemoryBarrier,
                  {Decls.word(Device ? Scope::Device : Scope::Workgroup), Decls.word(AllMemory)});
}

void FunctionEmitter::emitSubgroup(CallInst &Call, Op Opcode, const Requirement &Need) {
  require(SubgroupBasic);
  require(Need);
  Operands Args{Decls.word(Scope::Subgroup)};
  for (const Value *Arg : Call.args())
    Args.push_back(id(Arg));
  define(Call, Opcode, Args);
}

void FunctionEmitter::emitScan(CallInst &Call) {
  // In the order of detail::op and detail::scan.
  constexpr std::array Integer = {Op::OpGroupNonUniformIAdd,       Op::OpGroupNonUniformIMul,
                                  Op::OpGroupNonUniformSMin,       Op::OpGroupNonUniformSMax,
                                  Op::OpGroupNonUniformUMin,       Op::OpGroupNonUniformUMax,
                                  Op::OpGroupNonUniformBitwiseAnd, Op::OpGroupNonUniformBitwiseOr,
                                  Op::OpGroupNonUniformBitwiseXor};
  constexpr std::array Real = {Op::OpGroupNonUniformFAdd, Op::OpGroupNonUniformFMul,
                               Op::OpGroupNonUniformFMin, Op::OpGroupNonUniformFMax};
  constexpr std::array Kinds = {spv::GroupOperation::Reduce, spv::GroupOperation::InclusiveScan,
                                spv::GroupOperation::ExclusiveScan};
  require(SubgroupBasic);
  require(Arithmetic);
  const unsigned Operation = constantOperand(Call, 0);
  define(Call, Call.getType()->isFloatTy() ? Real[Operation] : Integer[Operation],
         {Decls.word(Scope::Subgroup), Kinds[constantOperand(Call, 1)], id(Call.getArgOperand(2))});
}

} // namespace vkcc::spirv
