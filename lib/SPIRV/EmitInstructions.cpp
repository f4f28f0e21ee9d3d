// Functions, blocks, and the instructions that LLVM and SPIR-V have in common.
#include "SPIRV/FunctionEmitter.h"

#include "llvm/Support/Path.h"

namespace vkcc::spirv {
namespace {

bool isLegal(const Type *Ty) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return Vector->getNumElements() <= 4 && isLegal(Vector->getElementType());
  return Ty->isVoidTy() || Ty->isIntegerTy(1) || Ty->isIntegerTy(32) || Ty->isIntegerTy(64) ||
         Ty->isFloatTy() || Ty->isDoubleTy() || isMatrix(Ty);
}

bool hasLegalOperands(const Instruction &I) {
  return isLegal(I.getType()) && none_of(I.operands(), IsaPred<ConstantExpr>);
}

template <class Key, class Result>
std::optional<Result> lookUp(Key Wanted, std::initializer_list<std::pair<Key, Result>> Table) {
  for (const auto &[Candidate, Found] : Table)
    if (Candidate == Wanted)
      return Found;
  return std::nullopt;
}

} // namespace

Id FunctionEmitter::id(const Value *V) {
  if (const auto *C = dyn_cast<Constant>(V); C && !isa<GlobalVariable>(C))
    return Decls.constant(*C);
  Id &Known = Ids[V];
  if (Known == Id::None)
    Known = Out.newId();
  return Known;
}

void FunctionEmitter::define(const Instruction &I, Op Opcode, ArrayRef<Operand> Args) {
  Operands All{Decls.type(I.getType()), id(&I)};
  append_range(All, Args);
  Out.instruction(Opcode, All);
}

void FunctionEmitter::defineGlsl(const Instruction &I, GLSLstd450 Which, ArrayRef<Value *> Args) {
  Operands All{Out.glslInstructions(), Which};
  for (const Value *Arg : Args)
    All.push_back(id(Arg));
  define(I, Op::OpExtInst, All);
}

void FunctionEmitter::keepExact(const Instruction &I) {
  if (!isa<FPMathOperator>(I) || !I.hasAllowReassoc())
    Out.decorate(id(&I), spv::Decoration::NoContraction);
}

void FunctionEmitter::emit(Function &F) {
  Out.beginFunction(Functions.lookup(&F));
  Out.name(Out.currentFunction(), F.getName());
  Out.instruction(Op::OpFunction,
                  {Decls.type(F.getReturnType()), Out.currentFunction(),
                   spv::FunctionControlMask::MaskNone, Decls.type(F.getFunctionType())});
  for (const Argument &Parameter : F.args())
    Out.instruction(Op::OpFunctionParameter, {Decls.type(Parameter.getType()), id(&Parameter)});

  SetVector<GlobalVariable *> Locals;
  for (Instruction &I : instructions(F)) {
    if (is_contained({Builtin::MatrixElement, Builtin::MatrixWithElement}, builtinOf(&I)))
      MatrixVariables.try_emplace(I.getOperand(1)->getType(), Out.newId());
    if (isAccess(builtinOf(&I)))
      if (const Access Where = Access::of(cast<CallInst>(I)); Where.isIn(Space::Private))
        Locals.insert(Where.Variable);
  }
  HasLocals = !Locals.empty();
  const auto Declare = [&](Id Ty, Id Variable) {
    constexpr auto Class = spv::StorageClass::Function;
    Out.instruction(Op::OpVariable, {Decls.pointerType(Class, Ty), Variable, Class});
  };

  for (BasicBlock &Block : F) {
    Out.instruction(Op::OpLabel, {id(&Block)});
    LastLine = nullptr;
    if (Block.isEntryBlock()) {
      for (const GlobalVariable *Local : Locals)
        Declare(Decls.localType(*Local), id(Local));
      for (const auto &[Ty, Variable] : MatrixVariables)
        Declare(Decls.type(Ty), Variable);
    }
    for (Instruction &I : Block) {
      emitLine(I);
      if (hasLegalOperands(I) && emitInstruction(I))
        continue;
      std::string Text;
      raw_string_ostream(Text) << I;
      return P.Diags.error(I, "vkcc cannot translate this operation (" + StringRef(Text).trim() +
                                  "); write it another way");
    }
  }
  Out.instruction(Op::OpFunctionEnd, {});
}

void FunctionEmitter::emitLine(const Instruction &I) {
  const DILocation *Loc = I.getDebugLoc();
  // Nothing may come between a merge instruction and its branch.
  if (!P.Opts.DebugLines || !Loc || Loc == LastLine || Loc->getLine() == 0 || I.isTerminator() ||
      isa<PHINode>(I))
    return;
  LastLine = Loc;
  Out.instruction(Op::OpLine, {Out.string(sys::path::filename(Loc->getFilename())), Loc->getLine(),
                               Loc->getColumn()});
}

bool FunctionEmitter::emitInstruction(Instruction &I) {
  const auto Arg = [&](unsigned Index) { return id(I.getOperand(Index)); };
  const auto Lane = [&](unsigned Index) {
    return cast<ConstantInt>(I.getOperand(Index))->getZExtValue();
  };
  if (auto *Binary = dyn_cast<BinaryOperator>(&I))
    return emitBinary(*Binary);
  if (auto *Compare = dyn_cast<CmpInst>(&I))
    return emitCompare(*Compare);
  if (auto *Cast = dyn_cast<CastInst>(&I))
    return emitCast(*Cast);
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    return emitIntrinsic(*Intrinsic);
  if (builtinOf(&I) != Builtin::None)
    return emitBuiltin(cast<CallInst>(I));

  switch (I.getOpcode()) {
  case Instruction::PHI:
    emitPhi(cast<PHINode>(I));
    return true;
  case Instruction::FNeg:
    define(I, Op::OpFNegate, {Arg(0)});
    return true;
  case Instruction::Select:
    define(I, Op::OpSelect, {Arg(0), Arg(1), Arg(2)});
    return true;
  case Instruction::ExtractElement:
    define(I, Op::OpCompositeExtract, {Arg(0), Lane(1)});
    return true;
  case Instruction::InsertElement:
    define(I, Op::OpCompositeInsert, {Arg(1), Arg(0), Lane(2)});
    return true;
  case Instruction::Call: {
    const auto &Call = cast<CallInst>(I);
    if (!Functions.contains(Call.getCalledFunction()))
      return false;
    Operands Args{Functions.lookup(Call.getCalledFunction())};
    for (const Value *Argument : Call.args())
      Args.push_back(id(Argument));
    define(I, Op::OpFunctionCall, Args);
    return true;
  }
  case Instruction::Br:
    if (cast<BranchInst>(I).isConditional())
      Out.instruction(Op::OpBranchConditional,
                      {Arg(0), id(I.getSuccessor(0)), id(I.getSuccessor(1))});
    else
      Out.instruction(Op::OpBranch, {Arg(0)});
    return true;
  case Instruction::Ret:
    if (I.getNumOperands() == 0)
      Out.instruction(Op::OpReturn, {});
    else
      Out.instruction(Op::OpReturnValue, {Arg(0)});
    return true;
  default:
    return false;
  }
}

void FunctionEmitter::emitPhi(PHINode &Phi) {
  Operands Args;
  for (const auto [Incoming, Block] : zip(Phi.incoming_values(), Phi.blocks())) {
    // Poison arrives only on paths that do not use the value, so no register need be set for it.
    // But NVIDIA's driver then loses a value that is also stored in a local array.
    Args.push_back(isa<PoisonValue>(Incoming) && !HasLocals
                       ? Out.unique(Op::OpUndef, Decls.type(Phi.getType()), {})
                       : id(Incoming));
    Args.push_back(id(Block));
  }
  define(Phi, Op::OpPhi, Args);
}

bool FunctionEmitter::emitBinary(BinaryOperator &I) {
  using enum Instruction::BinaryOps;
  using Key = Instruction::BinaryOps;
  const auto Opcode = I.getType()->isIntegerTy(1)
                          ? lookUp<Key, Op>(I.getOpcode(), {{And, Op::OpLogicalAnd},
                                                            {Or, Op::OpLogicalOr},
                                                            {Xor, Op::OpLogicalNotEqual}})
                          : lookUp<Key, Op>(I.getOpcode(), {{Add, Op::OpIAdd},
                                                            {Sub, Op::OpISub},
                                                            {Mul, Op::OpIMul},
                                                            {UDiv, Op::OpUDiv},
                                                            {SDiv, Op::OpSDiv},
                                                            {URem, Op::OpUMod},
                                                            {Shl, Op::OpShiftLeftLogical},
                                                            {LShr, Op::OpShiftRightLogical},
                                                            {AShr, Op::OpShiftRightArithmetic},
                                                            {And, Op::OpBitwiseAnd},
                                                            {Or, Op::OpBitwiseOr},
                                                            {Xor, Op::OpBitwiseXor},
                                                            {FAdd, Op::OpFAdd},
                                                            {FSub, Op::OpFSub},
                                                            {FMul, Op::OpFMul}});
  if (!Opcode)
    return false;
  define(I, *Opcode, {id(I.getOperand(0)), id(I.getOperand(1))});
  if (isa<FPMathOperator>(I))
    keepExact(I);
  return true;
}

bool FunctionEmitter::emitCompare(CmpInst &I) {
  using enum CmpInst::Predicate;
  const Id Left = id(I.getOperand(0));
  const Id Right = id(I.getOperand(1));
  if (I.getPredicate() == FCMP_UNO || I.getPredicate() == FCMP_ORD) {
    const Id Bool = Decls.type(I.getType());
    const Id Either =
        Out.op(Op::OpLogicalOr, Bool,
               {Out.op(Op::OpIsNan, Bool, {Left}), Out.op(Op::OpIsNan, Bool, {Right})});
    define(I, I.getPredicate() == FCMP_UNO ? Op::OpCopyObject : Op::OpLogicalNot, {Either});
    return true;
  }
  const auto Opcode =
      lookUp<CmpInst::Predicate, Op>(I.getPredicate(), {{ICMP_EQ, Op::OpIEqual},
                                                        {ICMP_NE, Op::OpINotEqual},
                                                        {ICMP_ULT, Op::OpULessThan},
                                                        {ICMP_ULE, Op::OpULessThanEqual},
                                                        {ICMP_UGT, Op::OpUGreaterThan},
                                                        {ICMP_UGE, Op::OpUGreaterThanEqual},
                                                        {ICMP_SLT, Op::OpSLessThan},
                                                        {ICMP_SLE, Op::OpSLessThanEqual},
                                                        {ICMP_SGT, Op::OpSGreaterThan},
                                                        {ICMP_SGE, Op::OpSGreaterThanEqual},
                                                        {FCMP_OEQ, Op::OpFOrdEqual},
                                                        {FCMP_ONE, Op::OpFOrdNotEqual},
                                                        {FCMP_OLT, Op::OpFOrdLessThan},
                                                        {FCMP_OLE, Op::OpFOrdLessThanEqual},
                                                        {FCMP_OGT, Op::OpFOrdGreaterThan},
                                                        {FCMP_OGE, Op::OpFOrdGreaterThanEqual},
                                                        {FCMP_UEQ, Op::OpFUnordEqual},
                                                        {FCMP_UNE, Op::OpFUnordNotEqual},
                                                        {FCMP_ULT, Op::OpFUnordLessThan},
                                                        {FCMP_ULE, Op::OpFUnordLessThanEqual},
                                                        {FCMP_UGT, Op::OpFUnordGreaterThan},
                                                        {FCMP_UGE, Op::OpFUnordGreaterThanEqual}});
  if (!Opcode)
    return false;
  define(I, *Opcode, {Left, Right});
  // Without it, Mesa assumes that a comparison sees no NaN.
  if (isa<FCmpInst>(I))
    keepExact(I);
  return true;
}

bool FunctionEmitter::emitCast(CastInst &I) {
  using enum Instruction::CastOps;
  const auto Opcode = lookUp<Instruction::CastOps, Op>(I.getOpcode(), {{Trunc, Op::OpUConvert},
                                                                       {ZExt, Op::OpUConvert},
                                                                       {SExt, Op::OpSConvert},
                                                                       {FPTrunc, Op::OpFConvert},
                                                                       {FPExt, Op::OpFConvert},
                                                                       {FPToUI, Op::OpConvertFToU},
                                                                       {FPToSI, Op::OpConvertFToS},
                                                                       {UIToFP, Op::OpConvertUToF},
                                                                       {SIToFP, Op::OpConvertSToF},
                                                                       {BitCast, Op::OpBitcast}});
  if (Opcode)
    define(I, *Opcode, {id(I.getOperand(0))});
  // Mesa would drop a conversion to float and back.
  if (isa<FPTruncInst, FPExtInst, FPToUIInst, FPToSIInst, UIToFPInst, SIToFPInst>(I))
    keepExact(I);
  return Opcode.has_value();
}

bool FunctionEmitter::emitIntrinsic(IntrinsicInst &I) {
  const Intrinsic::ID Which = I.getIntrinsicID();
  if (Which == Intrinsic::ctpop || Which == Intrinsic::bitreverse) {
    define(I, Which == Intrinsic::ctpop ? Op::OpBitCount : Op::OpBitReverse, {id(I.getOperand(0))});
    return true;
  }
  const auto Glsl = lookUp<Intrinsic::ID, GLSLstd450>(Which, {{Intrinsic::fabs, GLSLstd450FAbs},
                                                              {Intrinsic::floor, GLSLstd450Floor},
                                                              {Intrinsic::ceil, GLSLstd450Ceil},
                                                              {Intrinsic::minnum, GLSLstd450NMin},
                                                              {Intrinsic::maxnum, GLSLstd450NMax},
                                                              {Intrinsic::smin, GLSLstd450SMin},
                                                              {Intrinsic::smax, GLSLstd450SMax},
                                                              {Intrinsic::umin, GLSLstd450UMin},
                                                              {Intrinsic::umax, GLSLstd450UMax}});
  if (Glsl)
    defineGlsl(I, *Glsl, SmallVector<Value *>(I.args()));
  return Glsl.has_value();
}

} // namespace vkcc::spirv
