#include "Narrowing/Limits.h"

#include "Analysis/Ranges.h"
#include "Narrowing/IntegerMemory.h"

#include <cfloat>

namespace vkcc {
namespace {

/// How many values at each end of a range count as its limit.
constexpr int64_t Codes = 3;

bool isLimitConstant(const Value *V, bool Unsigned) {
  return V->getType()->isIntegerTy(64) && isa<ConstantInt>(V) &&
         isLimit(cast<ConstantInt>(V)->getSExtValue(), Unsigned);
}

bool isCode(uint32_t Stored, bool Unsigned) {
  return Unsigned ? Stored > UINT32_MAX - Codes
                  : uint32_t(Stored - (INT32_MAX - Codes + 1)) < 2 * Codes;
}

/// The values that `V` is one of, through phis, selects, minima and maxima.
SmallVector<Value *> sourcesOf(Value *V) {
  SmallSetVector<Value *, 8> Reached(from_range, choicesOf(V));
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(Reached[Next]))
      for (Value *Operand : Extreme->args())
        Reached.insert_range(choicesOf(Operand));
  return SmallVector<Value *>(Reached.getArrayRef());
}

bool isLoaded(const Value *V, bool Unsigned) {
  return isa<Instruction>(V) && cast<Instruction>(V)->hasMetadata(LoadedMetadata) &&
         isa<ZExtInst>(V) == Unsigned;
}

/// Whether `I` stores a limit, or looks for one in what was loaded.
bool needsLimitsInMemory(Instruction &I, bool Unsigned) {
  const auto Has = [&](unsigned Index, bool (*Is)(const Value *, bool)) {
    return any_of(sourcesOf(I.getOperand(Index)), [&](Value *V) { return Is(V, Unsigned); });
  };
  if (isFit(&I))
    return constantOperand<bool>(cast<CallInst>(I), 1) == Unsigned && Has(0, isLimitConstant);
  return isa<ICmpInst>(I) && ((isLimitConstant(I.getOperand(0), Unsigned) && Has(1, isLoaded)) ||
                              (isLimitConstant(I.getOperand(1), Unsigned) && Has(0, isLoaded)));
}

/// -1 is also `SIZE_MAX`, but not where it is added or is a factor.
bool usesAsLimit(const Use &Operand) {
  const auto *I = cast<Instruction>(Operand.getUser());
  return isLimitConstant(Operand, /*Unsigned=*/false) ||
         (isLimitConstant(Operand, /*Unsigned=*/true) &&
          (isa<PHINode, SelectInst, ICmpInst, MinMaxIntrinsic>(I) ||
           (Operand.getOperandNo() == 0 &&
            is_contained({Instruction::Sub, Instruction::UDiv, Instruction::URem},
                         I->getOpcode()))));
}

} // namespace

bool isLimit(int64_t Value, bool Unsigned) {
  return Unsigned ? Value < 0 && Value >= -Codes
                  : Value > INT64_MAX - Codes || Value < INT64_MIN + Codes;
}

std::optional<uint32_t> storeConstant(Narrowing &N, const Function &Kernel, int64_t Value,
                                      bool Unsigned) {
  if (isLimit(Value, Unsigned)) {
    N.keep(Kernel, limitsOf(Unsigned));
    return Unsigned ? Lo_32(Value) : Lo_32(Value) ^ 0x80000000;
  }
  if (!(Unsigned ? isUInt<32>(Value) : isInt<32>(Value)))
    return std::nullopt;
  if (isCode(Value, Unsigned))
    N.Lookalikes.emplace_back(&Kernel, limitsOf(Unsigned),
                              itostr(Value) + " and the limits of a 64-bit integer");
  return Lo_32(Value);
}

void noteConstant(Narrowing &N, const Function &Kernel, double Value) {
  if (std::abs(Value) == NarrowedMax)
    N.keep(Kernel, abi::Limits::float64);
  else if (std::abs(Value) == FLT_MAX)
    N.Lookalikes.emplace_back(&Kernel, abi::Limits::float64, "FLT_MAX and DBL_MAX");
}

void refuseLookalikes(Narrowing &N) {
  for (const auto &[Kernel, Which, Both] : N.Lookalikes)
    if (N.keeps(*Kernel, Which))
      N.refuse(*Kernel, Which == abi::Limits::float64 ? Float64 : Int64,
               "this kernel uses both " + Both + ", which cannot be told apart");
}

// A signed limit and its code differ in the top bit of the low half.
Value *encodeLimits(IRBuilderBase &B, Value *Wide, Value *Low, bool Unsigned) {
  if (Unsigned)
    return Low;
  Value *IsLimit =
      B.CreateICmpULT(B.CreateSub(Wide, B.getInt64(INT64_MAX - Codes + 1)), B.getInt64(2 * Codes));
  return B.CreateSelect(IsLimit, B.CreateXor(Low, APInt::getSignMask(32)), Low);
}

Value *decodeLimits(IRBuilderBase &B, Value *Stored, bool Unsigned) {
  // The codes follow each other if the range is seen as a ring, and so do the limits.
  const uint32_t FirstCode = (Unsigned ? UINT32_MAX : INT32_MAX) - Codes + 1;
  const uint64_t FirstLimit = (Unsigned ? UINT64_MAX : INT64_MAX) - Codes + 1;
  Value *Step = B.CreateSub(Stored, B.getInt32(FirstCode));
  Value *IsCode = B.CreateICmpULT(Step, B.getInt32(Unsigned ? Codes : 2 * Codes));
  Value *Limit = B.CreateAdd(B.CreateZExt(Step, B.getInt64Ty()), B.getInt64(FirstLimit));
  return B.CreateSelect(IsCode, Limit, B.CreateIntCast(Stored, B.getInt64Ty(), !Unsigned));
}

DenseSet<const Value *> traceLimits(Narrowing &N, Function &Kernel) {
  SetVector<const Value *> Traced;
  const SmallVector<Instruction *> Code = collect(Kernel);
  for (Instruction *I : Code) {
    if (!I->hasMetadata(SourceMetadata))
      continue;
    for (const bool Unsigned : {false, true})
      if (needsLimitsInMemory(*I, Unsigned))
        N.keep(Kernel, limitsOf(Unsigned));
    if (any_of(I->operands(), usesAsLimit))
      Traced.insert(I);
  }
  for (Instruction *I : Code)
    if (const bool Unsigned = isa<ZExtInst>(I);
        isLoaded(I, Unsigned) && N.keeps(Kernel, limitsOf(Unsigned))) {
      IRBuilder<> B(I);
      // Nothing may fold it into a constant of the source, which would be refused.
      Value *Decoded = B.CreateFreeze(decodeLimits(B, I->getOperand(0), Unsigned));
      replaceAndErase(*I, Decoded);
      Traced.insert(Decoded);
    }
  for (size_t Next = 0; Next != Traced.size(); ++Next)
    if (Traced[Next]->getType()->isIntegerTy(64))
      Traced.insert_range(Traced[Next]->users());
  return {Traced.begin(), Traced.end()};
}

} // namespace vkcc
