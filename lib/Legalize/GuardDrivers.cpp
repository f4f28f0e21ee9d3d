#include "Legalize/GuardDrivers.h"

#include "IR/Access.h"
#include "IR/Builtins.h"
#include "IR/Guards.h"
#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

void hideZeros(Instruction &I) {
  IRBuilder<> B(&I);
  for (Use &Operand : I.operands())
    if (const auto *Number = dyn_cast<ConstantFP>(Operand); Number && Number->isZero())
      Operand = B.CreateSelect(guardedFalse(B, VKCC_GUARD_ZEROS, 0),
                               ConstantFP::get(I.getType(), 1), Operand);
}

/// The driver takes an atomic's type from its first operand, and a cast does not change that type.
void hideDouble(CallInst &Atomic) {
  IRBuilder<> B(&Atomic);
  Use &Operand =
      Atomic.getArgOperandUse(Access::NumOperands + (builtinOf(&Atomic) == Builtin::Update));
  if (!isa<Constant>(Operand))
    Operand = B.CreateSelect(guardedFalse(B, VKCC_GUARD_ATOMICS, 0), B.getInt64(1), Operand);
}

void convertByHalves(UIToFPInst &I) {
  Value *Word = I.getOperand(0);
  if (computeKnownBits(Word, I.getDataLayout()).isNonNegative())
    return;
  IRBuilder<> B(&I);
  Type *Ty = I.getType();
  Value *High = B.CreateSIToFP(B.CreateLShr(Word, 16), Ty);
  Value *Scaled = B.CreateFMul(High, ConstantFP::get(Ty, 0x1p16));
  Value *Sum = B.CreateFAdd(Scaled, B.CreateSIToFP(B.CreateAnd(Word, 0xFFFF), Ty));
  Value *Plain = B.CreateUIToFP(Word, Ty);
  replaceAndErase(I, B.CreateSelect(isGuarding(B, VKCC_GUARD_CONVERSION), Sum, Plain));
}

void extendByWords(SExtInst &I) {
  IRBuilder<> B(&I);
  Value *Word = I.getOperand(0);
  Value *Pair = B.CreateInsertElement(
      Constant::getNullValue(FixedVectorType::get(B.getInt32Ty(), 2)), Word, B.getInt32(0));
  Pair = B.CreateInsertElement(Pair, B.CreateAShr(Word, 31), B.getInt32(1));
  Value *Joined = B.CreateBitCast(Pair, I.getType());
  Value *Plain = B.CreateSExt(Word, I.getType());
  replaceAndErase(I, B.CreateSelect(isGuarding(B, VKCC_GUARD_SIGN_EXTENSION), Joined, Plain));
}

void negateByBits(Instruction &I) {
  IRBuilder<> B(&I);
  Value *Pair = B.CreateBitCast(I.getOperand(0), FixedVectorType::get(B.getInt32Ty(), 2));
  Value *High = B.CreateXor(B.CreateExtractElement(Pair, B.getInt32(1)), APInt::getSignMask(32));
  replaceAndErase(I,
                  B.CreateBitCast(B.CreateInsertElement(Pair, High, B.getInt32(1)), I.getType()));
}

bool isCompared(const Value *V, unsigned Depth = 0) {
  return any_of(V->users(), [&](const User *By) {
    return isa<ICmpInst>(By) ||
           (Depth < 3 && cast<Instruction>(By)->isBitwiseLogicOp() && isCompared(By, Depth + 1));
  });
}

bool isSmallProduct(const Instruction &I) {
  return I.getOpcode() == Instruction::Mul && I.getType()->isIntegerTy(32) && isCompared(&I) &&
         all_of(I.operand_values(), [&](const Value *V) {
           return !isa<Constant>(V) &&
                  computeKnownBits(V, I.getDataLayout()).countMaxActiveBits() <= 16;
         });
}

void hideOperand(Instruction &I) {
  IRBuilder<> B(&I);
  I.setOperand(
      0, B.CreateSelect(hiddenFalse(B), Constant::getAllOnesValue(I.getType()), I.getOperand(0)));
}

/// Leaves `I` one user.
void hideResult(Instruction &I) {
  const SmallVector<Use *> Uses(make_pointer_range(I.uses()));
  IRBuilder<> B(I.getNextNode());
  Value *Hidden = B.CreateSelect(hiddenFalse(B), Constant::getAllOnesValue(I.getType()), &I);
  for (Use *Each : Uses)
    Each->set(Hidden);
}

/// A product or a shift of 64 bits, and which operand is the one that it scales.
struct Scaling {
  BinaryOperator *Operation;
  unsigned Scaled;
};

/// The scalings that end in `I`, by factors that the driver may come to know.
SmallVector<Scaling, 2> scalingsOf(Instruction &I) {
  constexpr size_t MaxSteps = 4;
  SmallVector<Scaling, 2> Steps;
  auto *Step = I.getType()->isIntegerTy(64) ? dyn_cast<BinaryOperator>(&I) : nullptr;
  while (Step && Steps.size() != MaxSteps) {
    const bool Multiplies = Step->getOpcode() == Instruction::Mul;
    if ((Multiplies || Step->getOpcode() == Instruction::Shl) && isFixedLater(Step->getOperand(1)))
      Steps.push_back({Step, 0});
    else if (Multiplies && isFixedLater(Step->getOperand(0)))
      Steps.push_back({Step, 1});
    else
      break;
    Step = dyn_cast<BinaryOperator>(Step->getOperand(Steps.back().Scaled));
  }
  // Any count may become known when the driver unrolls a loop.
  if (Step && Steps.empty() && Step->getOpcode() == Instruction::Shl)
    Steps.push_back({Step, 0});
  return Steps;
}

Value *scalesBy2To31(IRBuilderBase &B, ArrayRef<Scaling> Steps) {
  if (const BinaryOperator *Only = Steps.front().Operation; Steps.size() == 1 && Only->isShift())
    return B.CreateICmpEQ(Only->getOperand(1), B.getInt64(31));
  Value *Factor = B.getInt64(1);
  for (const auto [Operation, Scaled] : Steps)
    Factor = B.CreateBinOp(Operation->getOpcode(), Factor, Operation->getOperand(1 - Scaled));
  return B.CreateICmpEQ(Factor, B.getInt64(1U << 31));
}

/// Shifts by words where the driver may take `I` for a sign-extended word times 2^31.
void guardScaling(Instruction &I) {
  const SmallVector<Scaling, 2> Steps = scalingsOf(I);
  if (Steps.empty())
    return;
  Value *Long = Steps.back().Operation->getOperand(Steps.back().Scaled);
  if (isa<Constant>(Long) || (none_of(I.operand_values(), IsaPred<Constant>) &&
                              computeKnownBits(Long, I.getDataLayout()).isNonNegative()))
    return;
  Builder B(&I);
  Value *Trapped = scalesBy2To31(B, Steps);
  if (Trapped == B.getFalse())
    return;
  Value *Pair =
      B.CreateInsertElement(Constant::getNullValue(FixedVectorType::get(B.getInt32Ty(), 2)),
                            B.CreateShl(B.CreateTrunc(Long, B.getInt32Ty()), 31), B.getInt32(0));
  Pair = B.CreateInsertElement(Pair, B.CreateTrunc(B.CreateLShr(Long, 1), B.getInt32Ty()),
                               B.getInt32(1));
  replaceAndErase(I,
                  B.CreateSelect(Trapped, B.CreateBitCast(Pair, I.getType()), B.Insert(I.clone())));
}

/// The value that `V` shifts, with any masks on the way, if the count may be 8; or null.
Value *shiftedByByte(Value *V, unsigned Opcode) {
  using namespace PatternMatch;
  const auto Unmasked = [](Value *Masked) {
    Value *Inner = nullptr;
    while (match(Masked, m_And(m_Value(Inner), m_ConstantInt())))
      Masked = Inner;
    return Masked;
  };
  Value *Shifted = nullptr;
  Value *Count = nullptr;
  if (!match(Unmasked(V), m_BinOp(Opcode, m_Value(Shifted), m_Value(Count))))
    return nullptr;
  // Rotations of whole words stay one instruction.
  const bool MayBeByte =
      !isa<Constant>(Count) &&
      (Opcode == Instruction::Shl ||
       computeKnownBits(V, cast<Instruction>(V)->getDataLayout()).countMaxActiveBits() <= 16);
  return MayBeByte || match(Count, m_SpecificInt(8)) ? Unmasked(Shifted) : nullptr;
}

/// Whether the driver may take `I` for a swap of the two bytes of a 16-bit number.
bool maySwapBytes(const Instruction &I) {
  if (!is_contained({Instruction::Or, Instruction::Add, Instruction::Xor}, I.getOpcode()))
    return false;
  return any_of(seq(2U), [&](unsigned Left) {
    const Value *Raised = shiftedByByte(I.getOperand(Left), Instruction::Shl);
    return Raised && Raised == shiftedByByte(I.getOperand(1 - Left), Instruction::LShr);
  });
}

void skipFence(CallInst &Fence) {
  IRBuilder<> B(&Fence);
  buildIf(B, B.CreateIsNull(specConstant(B, VKCC_SPEC_LOOPS_CAPPED, 0)),
          [&] { B.Insert(Fence.clone()); });
  Fence.eraseFromParent();
}

} // namespace

void guardDrivers(Program &P) {
  // Backwards and first, since a guard hides what leads to it.
  for (Function *F : P.definitions())
    for (Instruction *I : collectBackwards(*F))
      guardScaling(*I);
  for (Function *F : P.definitions())
    for (Instruction *I : collect(*F)) {
      if (builtinOf(I) == Builtin::Fence) {
        skipFence(*cast<CallInst>(I));
      } else if (I->getOpcode() == Instruction::FNeg && I->getType()->isDoubleTy()) {
        negateByBits(*I);
      } else if (is_contained({Builtin::Update, Builtin::Exchange}, builtinOf(I))) {
        if (I->getType()->isIntegerTy(64))
          hideDouble(*cast<CallInst>(I));
      } else if (isSmallProduct(*I) || maySwapBytes(*I)) {
        hideOperand(*I);
      } else if (builtinOf(I) == Builtin::MulHigh && I->hasNUsesOrMore(2)) {
        hideResult(*I);
      } else if (auto *Extension = dyn_cast<SExtInst>(I)) {
        extendByWords(*Extension);
      } else if (I->isBinaryOp() ||
                 is_contained({Builtin::NativeFma, Builtin::NativeMad, Builtin::NativeDivide},
                              builtinOf(I))) {
        if (I->getType()->isFloatingPointTy() && !I->hasNoSignedZeros())
          hideZeros(*I);
      } else if (auto *Cast = dyn_cast<UIToFPInst>(I);
                 Cast && Cast->getSrcTy()->isIntegerTy(32) && Cast->getDestTy()->isFloatTy()) {
        convertByHalves(*Cast);
      }
    }
}

} // namespace vkcc
