#include "SPIRV/Declarations.h"

#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc::spirv {

using spv::Capability;
using spv::Decoration;
using spv::StorageClass;

StorageClass storageClassOf(const GlobalVariable &Variable) {
  switch (spaceOf(Variable)) {
  case Space::Shared:
  case Space::DynamicShared:
  case Space::PerInvocation:
    return StorageClass::Workgroup;
  case Space::Descriptor:
    return StorageClass::StorageBuffer;
  case Space::Private:
    return StorageClass::Function;
  default:
    return StorageClass::Private;
  }
}

Id Declarations::scalarType(Op Opcode, ArrayRef<Operand> Args, std::optional<Requirement> Need) {
  return Out.unique(Opcode, Id::None, Args, 0, [&](Id New) {
    if (Need)
      Out.require(New, *Need);
  });
}

Id Declarations::type(Type *Ty) {
  if (const Id Old = Known.lookup(Ty); Old != Id::None)
    return Old;
  const auto Declare = [&] {
    if (Ty->isVoidTy())
      return scalarType(Op::OpTypeVoid, {}, {});
    if (isMatrix(Ty))
      return matrixType(MatrixKind(*Ty));
    if (Ty->isIntegerTy(1))
      return scalarType(Op::OpTypeBool, {}, {});
    if (Ty->isIntegerTy(8))
      return scalarType(
          Op::OpTypeInt, {8, 0},
          {{Capability::StorageBuffer8BitAccess, "storage8", "SPV_KHR_8bit_storage"}});
    if (Ty->isIntegerTy(16))
      return scalarType(Op::OpTypeInt, {16, 0},
                        {{Capability::StorageBuffer16BitAccess, "storage16"}});
    if (Ty->isIntegerTy(64))
      return scalarType(Op::OpTypeInt, {64, 0}, {{Capability::Int64, "int64"}});
    if (Ty->isDoubleTy())
      return scalarType(Op::OpTypeFloat, {64}, {{Capability::Float64, "float64"}});
    if (Ty->isFloatTy())
      return scalarType(Op::OpTypeFloat, {32}, {});
    if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
      return Out.unique(Op::OpTypeVector, Id::None,
                        {type(Vector->getElementType()), Vector->getNumElements()});
    if (auto *Array = dyn_cast<ArrayType>(Ty))
      return Out.unique(Op::OpTypeArray, Id::None,
                        {type(Array->getElementType()), word(Array->getNumElements())});
    if (isa<FunctionType>(Ty)) {
      Operands Signature;
      for (Type *Part : Ty->subtypes())
        Signature.push_back(type(Part));
      return Out.unique(Op::OpTypeFunction, Id::None, Signature);
    }
    // The emitter has checked that i32 is all that is left.
    return scalarType(Op::OpTypeInt, {32, 0}, {});
  };
  const Id New = Declare();
  return Known[Ty] = New;
}

Id Declarations::wordType(unsigned Count) {
  Type *Word = Type::getInt32Ty(P.M.getContext());
  return type(Count == 1 ? Word : FixedVectorType::get(Word, Count));
}

Id Declarations::pointerType(StorageClass Class, Id Pointee) {
  return Out.unique(Op::OpTypePointer, Id::None, {Class, Pointee});
}

Id Declarations::addressType(Type *Element, unsigned Stride, Sharing Shared) {
  const Id Buffer = bufferType(Element, Stride, Shared);
  Id &Pointer = AddressTypes[Buffer];
  if (Pointer == Id::None) {
    Pointer = Out.forwardPointer(Buffer);
    Out.require(Pointer, Addresses);
  }
  return Pointer;
}

Id Declarations::bufferType(Type *Element, unsigned Stride, Sharing Shared) {
  const unsigned Size = sizeOf(P.M, Element);
  const Id Row =
      Stride == Size
          ? type(Element)
          : Out.unique(Op::OpTypeArray, Id::None, {type(Element), word(Stride / Size)}, Size,
                       [&](Id New) { Out.decorate(New, Decoration::ArrayStride, {Size}); });
  const Id Array = Out.unique(Op::OpTypeRuntimeArray, Id::None, {Row}, Stride, [&](Id New) {
    Out.decorate(New, Decoration::ArrayStride, {Stride});
  });
  return blockType(Array, Shared);
}

Id Declarations::blockType(Id Member, Sharing Shared) {
  return Out.unique(Op::OpTypeStruct, Id::None, {Member}, unsigned(Shared), [&](Id New) {
    Out.decorate(New, Decoration::Block);
    Out.decorateMember(New, Decoration::Offset, {0});
    if (Shared != Sharing::None)
      Out.decorateMember(New, Shared == Sharing::ReadOnly ? Decoration::NonWritable
                                                          : Decoration::Coherent);
    if (Shared == Sharing::Volatile)
      Out.decorateMember(New, Decoration::Volatile);
  });
}

Id Declarations::constant(const Constant &C) {
  if (const Id Old = Known.lookup(&C); Old != Id::None)
    return Old;
  Type *Ty = C.getType();
  const bool IsZero = isa<UndefValue>(C) || C.isNullValue();
  Op Opcode = Op::OpConstant;
  Operands Args;
  if (Ty->isIntegerTy(1)) {
    Opcode = IsZero ? Op::OpConstantFalse : Op::OpConstantTrue;
  } else if (Ty->isArrayTy() || Ty->isVectorTy() || isMatrix(Ty)) {
    Opcode = IsZero ? Op::OpConstantNull : Op::OpConstantComposite;
    for (unsigned Index = 0; !IsZero && C.getAggregateElement(Index); ++Index)
      Args.push_back(constant(*C.getAggregateElement(Index)));
  } else {
    const auto *Real = dyn_cast<ConstantFP>(&C);
    const uint64_t Bits = IsZero ? 0
                          : Real ? Real->getValue().bitcastToAPInt().getZExtValue()
                                 : cast<ConstantInt>(C).getZExtValue();
    Args.push_back(Lo_32(Bits));
    if (Ty->getPrimitiveSizeInBits() == 64)
      Args.push_back(Hi_32(Bits));
  }
  const Id New = Out.unique(Opcode, type(Ty), Args);
  return Known[&C] = New;
}

Id Declarations::word(Operand Value) { return Out.unique(Op::OpConstant, wordType(), {Value}); }

Id Declarations::specConstant(unsigned Number, unsigned Default) {
  if (Number <= VKCC_SPEC_WORKGROUP_Z) {
    const std::array<uint32_t, 3> &First = P.Reflection.kernels.front().workgroup;
    Default = First[0] != 0 ? First[Number] : Number == 0 ? 64 : 1;
  }
  return Out.unique(Op::OpSpecConstant, wordType(), {Default}, Number,
                    [&](Id New) { Out.decorate(New, Decoration::SpecId, {Number}); });
}

Id Declarations::specOp(Op Opcode, ArrayRef<Operand> Args, Id Result) {
  Operands All{Opcode};
  append_range(All, Args);
  return Out.unique(Op::OpSpecConstantOp, Result == Id::None ? wordType() : Result, All);
}

Id Declarations::invocations() {
  Id Flat = specConstant(VKCC_SPEC_WORKGROUP_X, 0);
  for (const unsigned Axis : {VKCC_SPEC_WORKGROUP_Y, VKCC_SPEC_WORKGROUP_Z})
    Flat = specOp(Op::OpIMul, {Flat, specConstant(Axis, 0)});
  return Flat;
}

/// MoltenVK finds the size only if each part is a specialization constant itself.
Id Declarations::workgroupSize() {
  Operands Parts;
  for (const unsigned Axis : {VKCC_SPEC_WORKGROUP_X, VKCC_SPEC_WORKGROUP_Y, VKCC_SPEC_WORKGROUP_Z})
    Parts.push_back(specConstant(Axis, 0));
  return Out.unique(Op::OpSpecConstantComposite, wordType(3), Parts, 0, [&](Id New) {
    Out.decorate(New, Decoration::BuiltIn, {spv::BuiltIn::WorkgroupSize});
  });
}

Id Declarations::dynamicArrayType(const ArrayType &Static) {
  const uint64_t Size = sizeOf(P.M, Static.getElementType());
  const Id Bytes = specOp(Op::OpIAdd, {specConstant(VKCC_SPEC_DYNAMIC_SHARED, 0),
                                       word((Static.getNumElements() + 1) * Size - 1)});
  const Id Count = specOp(Op::OpUDiv, {Bytes, word(Size)});
  const Id Empty = specOp(Op::OpIEqual, {Count, word(0)}, type(Type::getInt1Ty(P.M.getContext())));
  return Out.unique(Op::OpTypeArray, Id::None,
                    {type(Static.getElementType()), specOp(Op::OpSelect, {Empty, word(1), Count})});
}

/// NVIDIA's driver keeps an array of 160 bytes in registers, and compares each index with all the
/// places. That beats memory only for short ones, so the host may lengthen the others.
Id Declarations::localType(const GlobalVariable &Local) {
  constexpr uint64_t ShortBytes = 64, LongBytes = 288;
  auto *Array = cast<ArrayType>(Local.getValueType());
  const uint64_t Bytes = sizeOf(P.M, Array);
  if (Bytes <= ShortBytes || Bytes >= LongBytes)
    return type(Array);
  const uint64_t Spare = (LongBytes - Bytes) / sizeOf(P.M, Array->getElementType());
  const Id Added = specOp(Op::OpIMul, {specConstant(VKCC_SPEC_LONG_LOCALS, 0), word(Spare)});
  return Out.unique(
      Op::OpTypeArray, Id::None,
      {type(Array->getElementType()), specOp(Op::OpIAdd, {word(Array->getNumElements()), Added})});
}

Id Declarations::variable(const GlobalVariable &Variable, Sharing Shared) {
  if (const Id Old = Known.lookup(&Variable); Old != Id::None)
    return Old;
  const Space Where = spaceOf(Variable);
  auto *Array = cast<ArrayType>(Variable.getValueType());
  Id Ty = Id::None;
  if (Where == Space::Descriptor) {
    Ty = bufferType(Array->getElementType(), sizeOf(P.M, Array->getElementType()), Shared);
  } else if (Where == Space::PerInvocation) {
    const Id Warps = specOp(Op::OpUDiv, {specOp(Op::OpIAdd, {invocations(), word(31)}), word(32)});
    Ty = Out.unique(Op::OpTypeArray, Id::None,
                    {type(Array->getElementType()),
                     specOp(Op::OpIMul, {Warps, word(32 * Array->getNumElements())})});
  } else {
    Ty = Where == Space::DynamicShared ? dynamicArrayType(*Array) : type(Array);
  }
  Operands Args{storageClassOf(Variable)};
  if (Where == Space::Constant)
    Args.push_back(constant(*Variable.getInitializer()));
  const Id New = Out.global(Op::OpVariable, pointerType(storageClassOf(Variable), Ty), Args);
  if (const unsigned Bits = Array->getElementType()->getScalarSizeInBits();
      Bits < 32 && Where != Space::Descriptor)
    Out.require(New, smallArithmetic(Bits));
  if (Where == Space::Descriptor) {
    Out.decorate(New, Decoration::DescriptorSet, {0});
    Out.decorate(New, Decoration::Binding, {slotOf(Variable)});
    // Two arguments may be one buffer, and one buffer has a view for each type.
    Out.decorate(New, Decoration::Aliased);
  }
  return Known[&Variable] = New;
}

Id Declarations::input(spv::BuiltIn Which, unsigned Words) {
  return Out.unique(Op::OpVariable, pointerType(StorageClass::Input, wordType(Words)),
                    {StorageClass::Input}, static_cast<uint64_t>(Which),
                    [&](Id New) { Out.decorate(New, Decoration::BuiltIn, {Which}); });
}

Id Declarations::pushConstants(unsigned Words) {
  const Id Array = Out.unique(Op::OpTypeArray, Id::None, {wordType(), word(Words)}, /*Variant=*/1,
                              [&](Id New) { Out.decorate(New, Decoration::ArrayStride, {4}); });
  return Out.unique(Op::OpVariable,
                    pointerType(StorageClass::PushConstant, blockType(Array, Sharing::None)),
                    {StorageClass::PushConstant});
}

} // namespace vkcc::spirv
