// Every double becomes a float where it stands.
#include "Narrowing/Limits.h"
#include "Narrowing/Narrow.h"
#include "Narrowing/Steps.h"

#include <fmt/format.h>

#include <cmath>

namespace vkcc {
namespace {

using namespace PatternMatch;

Type *narrowed(Type *Ty) {
  if (Ty->getScalarType()->isDoubleTy())
    return Ty->getWithNewType(Type::getFloatTy(Ty->getContext()));
  if (Ty->isArrayTy())
    return ArrayType::get(narrowed(Ty->getArrayElementType()), Ty->getArrayNumElements());
  if (const auto *Struct = dyn_cast<StructType>(Ty); Struct && Struct->isLiteral())
    return StructType::get(Ty->getContext(), map_to_vector(Struct->elements(), narrowed),
                           Struct->isPacked());
  return Ty;
}

bool isWide(const Value *V) { return narrowed(V->getType()) != V->getType(); }

/// The complex functions pass their numbers by pointer.
Type *pointeeOf(const CallInst &Call, unsigned Index) {
  Type *Ty = Call.getParamByValType(Index);
  return Ty ? Ty : Call.getParamStructRetType(Index);
}

bool passesWide(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && any_of(seq(Call->arg_size()), [&](unsigned Index) {
           Type *Ty = pointeeOf(*Call, Index);
           return Ty && narrowed(Ty) != Ty;
         });
}

bool isPrintf(const Value *V) {
  return isa<CallInst>(V) && cast<CallInst>(V)->getCalledFunction()->getName() == "printf";
}

std::string floatVersion(StringRef Name) {
  if (Name.consume_back("dc3"))
    return (Name + "sc3").str();
  return Name.consume_back("_r") ? (Name + "f_r").str() : (Name + "f").str();
}

/// Adding 2^52 rounds to an integer, and multiplying by 2^27 + 1 splits a number in halves.
bool countsDigits(const Instruction &I, double Magnitude) {
  const bool Fused = match(&I, m_Intrinsic<Intrinsic::fmuladd>());
  if (Magnitude == 0x1p27 + 1)
    return Fused || I.getOpcode() == Instruction::FMul;
  return (Magnitude == 0x1p52 || Magnitude == 0x1.8p52) &&
         (Fused || I.getOpcode() == Instruction::FAdd || I.getOpcode() == Instruction::FSub);
}

/// Whether `I` widens a double that was rounded to float, to store it.
bool storesRounded(const Instruction &I) {
  return match(&I, m_FPExt(m_FPTrunc(m_Value()))) && any_of(I.users(), IsaPred<StoreInst>);
}

class FloatNarrower {
public:
  explicit FloatNarrower(Narrowing &N) : N(N) {}

  void run(Function &Kernel) {
    SmallVector<Instruction *> Wide = collect(Kernel);
    erase_if(Wide, [](Instruction *I) {
      return !isWide(I) && none_of(I->operand_values(), isWide) && !passesWide(*I);
    });
    for (Instruction *I : Wide) {
      if (isa<BitCastInst>(I))
        N.refuse(*I, Float64, "this depends on the bytes of 'double', which change");
      // printf takes floats as doubles.
      if (!isPrintf(I) && !(isa<FPExtInst>(I) && all_of(I->users(), isPrintf)))
        N.changed(*I, Float64, "double to float");
      for (Use &Operand : I->operands())
        if (isa<Constant>(Operand) && isWide(Operand))
          Operand = narrowOperand(*I, cast<Constant>(Operand));
    }
    if (N.Refused.contains(&Kernel))
      return;
    for (Instruction *I : Wide)
      if (isa<CallInst>(I))
        Calls.emplace_back(cast<CallInst>(I), narrowed(I->getType()));
    for (Instruction *I : Wide)
      if (IRBuilder<> B(I); storesRounded(*I))
        I->setOperand(
            0, callBuiltin(B, Builtin::Rounded, I->getOperand(0)->getType(), I->getOperand(0)));
    for (Instruction *I : Wide)
      I->mutateType(narrowed(I->getType()));
    for (Instruction *I : Wide)
      if (isa<FPExtInst, FPTruncInst>(I) && I->getType() == I->getOperand(0)->getType())
        replaceAndErase(*I, I->getOperand(0));
    for (const auto &[Call, Result] : Calls)
      replaceAndErase(*Call, narrowCall(*Call, Result));
  }

private:
  Constant *narrowOperand(const Instruction &User, Constant *C) {
    Type *Ty = narrowed(C->getType());
    if (Ty == C->getType())
      return C;
    if (isa<UndefValue>(C))
      return isa<PoisonValue>(C) ? PoisonValue::get(Ty) : UndefValue::get(Ty);
    if (!Ty->isFloatTy()) {
      SmallVector<Constant *> Parts;
      while (Constant *Part = C->getAggregateElement(Parts.size()))
        Parts.push_back(narrowOperand(User, Part));
      return Ty->isVectorTy()  ? ConstantVector::get(Parts)
             : Ty->isArrayTy() ? ConstantArray::get(cast<ArrayType>(Ty), Parts)
                               : ConstantStruct::get(cast<StructType>(Ty), Parts);
    }
    const double Value = cast<ConstantFP>(C)->getValue().convertToDouble();
    // clang's own use of DBL_MIN, in `fpclassify`.
    if (isa<FCmpInst>(User) && User.getName().starts_with("isnormal"))
      return ConstantFP::get(Ty, APFloat::getSmallestNormalized(Ty->getFltSemantics()));
    noteConstant(N, *User.getFunction(), Value);
    const std::optional<APFloat> Narrow = narrowConstant(APFloat(Value));
    if (!Narrow)
      N.refuse(User, Float64, fmt::format("the constant {} does not fit a float", Value));
    else if (countsDigits(User, std::abs(Value)))
      N.refuse(
          User, Float64,
          fmt::format("the constant {} counts on the digits of a double, which change", Value));
    return Narrow ? ConstantFP::get(Ty, *Narrow) : PoisonValue::get(Ty);
  }

  static Value *narrowCall(CallInst &Call, Type *Result) {
    IRBuilder<> B(&Call);
    if (isa<FPMathOperator>(Call))
      B.setFastMathFlags(Call.getFastMathFlags());
    const SmallVector<Value *> Arguments(Call.args());
    const Function &Old = *Call.getCalledFunction();
    if (const Builtin Which = builtinOf(&Call); Which != Builtin::None)
      return callBuiltin(B, Which, Result, Arguments);
    if (Old.isIntrinsic())
      return B.CreateIntrinsic(Result, Old.getIntrinsicID(), Arguments);
    if (Old.isVarArg())
      return B.CreateCall(Call.getFunctionType(), Call.getCalledOperand(), Arguments);

    LLVMContext &Context = Call.getContext();
    AttributeList Attributes =
        AttributeList::get(Context, Old.getAttributes().getFnAttrs(), {}, {});
    for (const unsigned Index : seq(Call.arg_size()))
      if (Type *Ty = pointeeOf(Call, Index))
        Attributes = Attributes.addParamAttribute(
            Context, Index,
            Attribute::get(Context,
                           Call.isByValArgument(Index) ? Attribute::ByVal : Attribute::StructRet,
                           narrowed(Ty)));
    const FunctionCallee Callee = Call.getModule()->getOrInsertFunction(
        floatVersion(Old.getName()),
        FunctionType::get(Result, map_to_vector(Arguments, [](Value *V) { return V->getType(); }),
                          false),
        Attributes);
    CallInst *New = B.CreateCall(Callee, Arguments);
    New->setAttributes(Attributes);
    return New;
  }

  Narrowing &N;
  SmallVector<std::pair<CallInst *, Type *>> Calls;
};

} // namespace

void narrowFloats(Narrowing &N, Function &Kernel) { FloatNarrower(N).run(Kernel); }

void warnOfDoubleLiterals(Program &P) {
  const auto IsLiteral = [](const Value *V) {
    return isa<ConstantFP>(V) && V->getType()->isDoubleTy();
  };
  for (Function *F : P.definitions())
    for (const Instruction &I : instructions(*F))
      if ((isa<BinaryOperator, FCmpInst, SelectInst, PHINode>(I) ||
           match(&I, m_Intrinsic<Intrinsic::fmuladd>())) &&
          any_of(I.operands(), IsLiteral) && any_of(I.operands(), IsaPred<FPExtInst>) &&
          !isInSystemHeader(I))
        P.Diags.warn(
            Warning::DoubleLiteral, I,
            "a double literal makes this float operation need float64; add the suffix 'f'");
}

} // namespace vkcc
