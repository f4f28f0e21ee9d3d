// Matrices, as the instructions of SPV_NV_cooperative_matrix. Those of the Khronos extension would
// force Vulkan's memory model on every kernel of the module; docs/abi.md says how to get them.
#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "SPIRV/FunctionEmitter.h"

#include <vkcc/abi.h>

namespace vkcc::spirv {
namespace {

using detail::matrix_element;
using spv::Capability;

constexpr Requirement Matrices{Capability::CooperativeMatrixNV, "matrices",
                               "SPV_NV_cooperative_matrix"};

} // namespace

Id Declarations::elementType(MatrixKind Kind) {
  LLVMContext &Context = P.M.getContext();
  if (Kind.element() == matrix_element::f16)
    return scalarType(Op::OpTypeFloat, {16}, {{Capability::Float16, "float16"}});
  // No other signed type exists, so it can stand for bfloat16.
  if (Kind.element() == matrix_element::bf16)
    return scalarType(Op::OpTypeInt, {16, 1}, smallArithmetic(16));
  return type(Kind.element() == matrix_element::f32 ? Type::getFloatTy(Context)
                                                    : Type::getIntNTy(Context, Kind.elementBits()));
}

Id Declarations::matrixType(MatrixKind Kind) {
  // Types that differ only in their names need constants of their own.
  const Id Scope = Out.unique(Op::OpConstant, wordType(), {spv::Scope::Subgroup}, Kind.Word);
  return Out.unique(
      Op::OpTypeCooperativeMatrixNV, Id::None,
      {elementType(Kind), Scope, word(Kind.rows()), word(Kind.columns())}, 0, [&](Id New) {
        const bool Signed = is_contained({matrix_element::s8, matrix_element::s32}, Kind.element());
        Out.name(New,
                 (Twine(VKCC_MATRIX_PREFIX) +
                  std::array{"a", "b", "sum"}.at(unsigned(Kind.part())) + (Signed ? ".signed" : ""))
                     .str());
        Out.require(New, Matrices);
        Out.require(New, SubgroupBasic);
        if (Kind.elementBits() < 32)
          Out.require(New, smallArithmetic(Kind.elementBits()));
      });
}

Id FunctionEmitter::toElement(MatrixKind Kind, Id Bits) {
  const Id Plain = Decls.type(Type::getIntNTy(P.M.getContext(), Kind.elementBits()));
  if (Kind.elementBits() != 32)
    Bits = Out.op(Op::OpUConvert, Plain, {Bits});
  const Id Element = Decls.elementType(Kind);
  return Element == Plain ? Bits : Out.op(Op::OpBitcast, Element, {Bits});
}

Id FunctionEmitter::fromElement(MatrixKind Kind, Id Element) {
  const Id Plain = Decls.type(Type::getIntNTy(P.M.getContext(), Kind.elementBits()));
  if (Decls.elementType(Kind) != Plain)
    Element = Out.op(Op::OpBitcast, Plain, {Element});
  return Kind.elementBits() == 32 ? Element : Out.op(Op::OpUConvert, Decls.wordType(), {Element});
}

void FunctionEmitter::emitMatrixAccess(CallInst &Call, const Access &Where) {
  const auto Arg = [&](unsigned Index) {
    return id(Call.getArgOperand(Access::NumOperands + Index));
  };
  const bool Writes = builtinOf(&Call) == Builtin::MatrixWrite;
  Operands Args{pointerTo(Where, Where.Variable
                                     ? Where.Variable->getValueType()->getArrayElementType()
                                     : Type::getInt32Ty(Call.getContext()))};
  if (Writes)
    Args.push_back(Arg(2));
  Args.append({Arg(0), Arg(1)});
  if (!Where.Variable)
    Args.append({spv::MemoryAccessMask::Aligned, Where.Alignment});
  if (Writes)
    Out.instruction(Op::OpCooperativeMatrixStoreNV, Args);
  else
    define(Call, Op::OpCooperativeMatrixLoadNV, Args);
}

/// An index that is no constant needs the matrix in a variable.
void FunctionEmitter::emitMatrixElement(CallInst &Call, MatrixKind Kind) {
  const Value *Matrix = Call.getArgOperand(1);
  const Id Variable = MatrixVariables.lookup(Matrix->getType());
  Out.instruction(Op::OpStore, {Variable, id(Matrix)});
  const Id Element = Out.op(Op::OpAccessChain,
                            Decls.pointerType(spv::StorageClass::Function, Decls.elementType(Kind)),
                            {Variable, id(Call.getArgOperand(2))});
  if (builtinOf(&Call) == Builtin::MatrixElement)
    return define(Call, Op::OpCopyObject,
                  {fromElement(Kind, Out.op(Op::OpLoad, Decls.elementType(Kind), {Element}))});
  Out.instruction(Op::OpStore, {Element, toElement(Kind, id(Call.getArgOperand(3)))});
  define(Call, Op::OpLoad, {Variable});
}

void FunctionEmitter::emitMatrixWord(CallInst &Call, MatrixKind Kind) {
  require({Capability::CooperativeMatrixNV, "matrix-lanes"});
  const unsigned Count = 32 / Kind.elementBits();
  const unsigned First = Count * constantOperand(Call, 2);
  const Id Element = Decls.elementType(Kind);
  const Id Packed = Count == 1 ? Element : Out.unique(Op::OpTypeVector, Id::None, {Element, Count});
  const auto Cast = [&](Id To, Id V) {
    return Packed == Decls.wordType() ? V : Out.op(Op::OpBitcast, To, {V});
  };
  Id Matrix = id(Call.getArgOperand(1));
  if (builtinOf(&Call) == Builtin::MatrixWord) {
    Operands Parts;
    for (const unsigned Index : seq(Count))
      Parts.push_back(Out.op(Op::OpCompositeExtract, Element, {Matrix, First + Index}));
    const Id Whole =
        Count == 1 ? Id(Parts[0].Word) : Out.op(Op::OpCompositeConstruct, Packed, Parts);
    return define(Call, Op::OpCopyObject, {Cast(Decls.wordType(), Whole)});
  }
  const Id Whole = Cast(Packed, id(Call.getArgOperand(3)));
  for (const unsigned Index : seq(Count))
    Matrix = Out.op(Op::OpCompositeInsert, Decls.type(Call.getType()),
                    {Count == 1 ? Whole : Out.op(Op::OpCompositeExtract, Element, {Whole, Index}),
                     Matrix, First + Index});
  define(Call, Op::OpCopyObject, {Matrix});
}

void FunctionEmitter::emitMatrixProduct(CallInst &Call, MatrixKind Sum) {
  const MatrixKind A(*Call.getArgOperand(1)->getType());
  const MatrixKind B(*Call.getArgOperand(2)->getType());
  const std::string Feature =
      ("matrix-" + Twine(Sum.rows()) + "x" + Twine(Sum.columns()) + "x" + Twine(A.columns()) + "-" +
       A.elementName() + "-" + B.elementName() + "-" + Sum.elementName())
          .str();
  // The context keeps the text.
  require(
      {Capability::CooperativeMatrixNV, MDString::get(Call.getContext(), Feature)->getString()});
  define(Call, Op::OpCooperativeMatrixMulAddNV,
         {id(Call.getArgOperand(1)), id(Call.getArgOperand(2)), id(Call.getArgOperand(3))});
}

void FunctionEmitter::emitMatrix(CallInst &Call) {
  const MatrixKind Kind(constantOperand(Call, 0));
  switch (builtinOf(&Call)) {
  case Builtin::MatrixFill:
    return define(Call, Op::OpCompositeConstruct, {toElement(Kind, id(Call.getArgOperand(1)))});
  case Builtin::MatrixLength:
    return define(Call, Op::OpCooperativeMatrixLengthNV, {Decls.matrixType(Kind)});
  case Builtin::MatrixMad:
    return emitMatrixProduct(Call, Kind);
  case Builtin::MatrixWord:
  case Builtin::MatrixWithWord:
    return emitMatrixWord(Call, Kind);
  default:
    return emitMatrixElement(Call, Kind);
  }
}

} // namespace vkcc::spirv
