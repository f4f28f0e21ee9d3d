// Three passes over the pointer instructions, each in reverse post-order:
//
//   decompose     An offset instruction becomes a constant step and terms, each a count times a
//                 scale.
//   updateShape   Each pointer gets a *shape*: its root, granule and offset. Phis make this
//                 circular, so it repeats until nothing changes.
//   lower         The words of each pointer are built, in that shape.
//
//     float *p = argument;      root: argument   granule 0    offset 0    index: none
//     float *q = p + 4 * i;     root: argument   granule 16   offset 0    index: i
//     float *r = q + 1;         root: argument   granule 16   offset 4    index: i
//     float *s = c ? r : p;     root: argument   granule 4    offset 0    index: c ? 4 * i + 1 : 0
//     float *t = d ? s : other; root: t          granule 4    offset 0    index and base are chosen
//
// What holds between the passes:
//
//   - Pointers with one root have the same Low and High values, so a choice among them needs only
//     an index, and their order and distance follow from their indices.
//   - A pointer's granule divides those of the pointers that it is made from, and the scale of each
//     of its terms. That of a choice divides their offsets too, and its own offset is 0.
//   - A granule of 0 means that there is no index. No pointer into device memory has a granule of
//     1, since that index would need 33 bits: it *folds* everything into a new base, and is its own
//     root. In a wide version, it folds whatever its granule.
//   - Shapes only get coarser: granules shrink, and a root can only become the pointer itself.
#include "Memory/Pointers.h"

#include "IR/ArgumentWords.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"

#include <numeric>

namespace vkcc {
namespace {

using namespace PatternMatch;

/// Larger constants are not taken out of an index, which must stay within 31 bits without them.
constexpr int64_t MaxOffset = 1 << 24;
constexpr unsigned MaxNarrowingDepth = 12;

bool isSmall(int64_t Number) { return Number > -MaxOffset && Number < MaxOffset; }

Value *scaled(IRBuilderBase &B, Value *Word, int64_t Factor) {
  return B.CreateMul(Word, B.getInt32(Lo_32(Factor)));
}

void addWords(IRBuilderBase &B, Pointer &To, Value *Low, Value *High) {
  if (match(Low, m_Zero()) && match(High, m_Zero()))
    return;
  // A variable's tag must stay a constant.
  if (!isa<Constant>(To.High)) {
    Value *Sum = callBuiltin(B, Builtin::AddressSum, FixedVectorType::get(B.getInt32Ty(), 2),
                             {To.Low, To.High, Low, High});
    To.Low = B.CreateExtractElement(Sum, B.getInt32(0));
    To.High = B.CreateExtractElement(Sum, B.getInt32(1));
    return;
  }
  Value *Sum = B.CreateAdd(To.Low, Low);
  Value *Carry = B.CreateZExt(B.CreateICmpULT(Sum, Low), B.getInt32Ty());
  To.High = B.CreateAdd(B.CreateAdd(To.High, High), Carry);
  To.Low = Sum;
}

/// Adds a signed word times `Scale` to the base.
void addProduct(IRBuilderBase &B, Pointer &To, Value *Word, int64_t Scale) {
  Value *Factor = B.getInt32(Lo_32(Scale));
  Value *High = nullptr;
  if (isPowerOf2_64(Scale) && isSmall(Scale)) {
    High = B.CreateAShr(Word, std::min(31U, 32 - Log2_64(Scale)));
  } else {
    High = callBuiltin(B, Builtin::MulHigh, B.getInt32Ty(), {Word, Factor});
    High = B.CreateSub(High, B.CreateAnd(B.CreateAShr(Word, 31), Factor));
    High = B.CreateAdd(High, scaled(B, Word, Hi_32(Scale)));
  }
  addWords(B, To, B.CreateMul(Word, Factor), High);
}

std::pair<Value *, Value *> wordsOf(IRBuilderBase &B, Value *Long) {
  Value *Low = B.CreateTrunc(Long, B.getInt32Ty());
  if (match(Long, m_SExt(m_Specific(Low))))
    return {Low, B.CreateAShr(Low, 31)};
  return {Low, B.CreateTrunc(B.CreateLShr(Long, 32), B.getInt32Ty())};
}

bool isChoice(const Instruction &I) { return isa<PHINode, SelectInst, FreezeInst>(I); }

auto pointerOperands(Instruction &I) {
  return make_filter_range(I.operand_values(),
                           [](const Value *V) { return V->getType()->isPointerTy(); });
}

} // namespace

Value *Pointer::distance(IRBuilderBase &B, int64_t Unit) const {
  Value *Fixed = B.getInt32(Lo_32(Offset / Unit));
  return Granule == 0 ? Fixed : B.CreateAdd(scaled(B, Index, Granule / Unit), Fixed);
}

Pointer Pointer::folded(IRBuilderBase &B) const {
  Pointer Result{Low, High};
  const int64_t Inside = Granule == 0 ? 0 : Offset / Granule * Granule;
  if (Granule != 0)
    addProduct(B, Result, Pointer{Low, High, Index, Granule, Inside}.distance(B, Granule), Granule);
  addWords(B, Result, B.getInt32(Lo_32(Offset - Inside)), B.getInt32(Hi_32(Offset - Inside)));
  return Result;
}

Value *Pointer::tag(IRBuilderBase &B) const { return B.CreateAdd(High, B.CreateLShr(Low, 31)); }

Value *Pointer::bits(IRBuilderBase &B) const {
  const Pointer Whole = folded(B);
  Value *Top = B.CreateShl(B.CreateZExt(Whole.High, B.getInt64Ty()), 32);
  return B.CreateOr(B.CreateZExt(Whole.Low, B.getInt64Ty()), Top);
}

Pointers::Pointers(Program &P, Function &F, const Origins &From, const Regions &Variables)
    : P(P), Wide(hasTrait(F, Trait::Wide)), From(From), Variables(Variables) {
  SmallVector<Instruction *> Users;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    for (Instruction &I : *Block) {
      if (I.getType()->isPointerTy())
        Order.push_back(&I);
      else if (isa<ICmpInst, PtrToIntInst>(I) && I.getOperand(0)->getType()->isPointerTy())
        Users.push_back(&I);
      if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
        decompose(*GEP);
    }
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Instruction *I : Order)
      Changed |= updateShape(*I);

  for (Instruction *I : Order)
    lower(*I);
  for (Instruction *I : Order)
    if (auto *Phi = dyn_cast<PHINode>(I)) {
      const State Own = States[Phi];
      SmallDenseMap<BasicBlock *, Pointer> Arriving;
      for (const auto [Incoming, Block] : zip(Phi->incoming_values(), Phi->blocks())) {
        Builder B(Block->getTerminator());
        if (!Arriving.contains(Block))
          Arriving[Block] = reshaped(B, Incoming, Own);
        if (Own.Root == Phi) {
          cast<PHINode>(Own.Low)->addIncoming(Arriving[Block].Low, Block);
          cast<PHINode>(Own.High)->addIncoming(Arriving[Block].High, Block);
        }
        if (Own.Granule != 0)
          cast<PHINode>(Own.Index)->addIncoming(Arriving[Block].Index, Block);
      }
    }

  // The states refer to these, so they stay, without users, until the end.
  for (Instruction *I : Users)
    replaceUses(*I);
  append_range(Order, Users);
}

Pointers::State Pointers::stateOf(Value *V) const {
  if (isa<Instruction>(V) && !isa<AllocaInst>(V))
    return States.lookup(V);
  IntegerType *Word = Type::getInt32Ty(V->getContext());
  State Fixed;
  Fixed.Low = Fixed.High = ConstantInt::get(Word, 0);
  Fixed.Root = Word;
  Fixed.Interior = false;
  if (isa<AllocaInst, GlobalVariable>(V)) {
    const unsigned Index = From.indexOf(V);
    Fixed.Root = Variables.of(Index);
    Fixed.High = ConstantInt::get(Word, Variables.of(Index)->Tag);
    Fixed.Offset = Variables.offsetOf(Index);
  }
  return Fixed;
}

Pointer Pointers::of(Value *V) const { return stateOf(V); }

bool Pointers::needsWideSteps(const Value *V) const {
  const SmallBitVector Set = From.of(V);
  return P.Opts.Mode.pointers == abi::Pointers::address &&
         any_of(Set.set_bits(), [&](unsigned Index) { return !Variables.of(Index); });
}

void Pointers::decompose(GetElementPtrInst &GEP) {
  SmallMapVector<Value *, APInt, 4> Scales;
  APInt Fixed(64, 0);
  GEP.collectOffset(GEP.getDataLayout(), 64, Scales, Fixed);
  State &Own = States[&GEP];
  if (isSmall(Fixed.getSExtValue()))
    Own.Step = Fixed.getSExtValue();
  else
    Own.Terms.push_back(
        {ConstantInt::get(Type::getInt64Ty(GEP.getContext()), 1), Fixed.getSExtValue()});

  for (const auto &[Whole, Factor] : Scales) {
    Term Next{Whole, Factor.getSExtValue()};
    while (!Wide && isSmall(Next.Scale)) {
      const unsigned Width = Next.Count->getType()->getIntegerBitWidth();
      // Only the low word of a count matters, unless it counts single bytes.
      const bool LowWordDecides = std::abs(Next.Scale) > 1;
      const bool MayScale = Width == 64 && Next.Scale % 4 != 0;
      Value *Inner = nullptr;
      const APInt *C = nullptr;
      if (LowWordDecides && match(Next.Count, m_ZExtOrSExt(m_Value(Inner))) &&
          Inner->getType()->isIntegerTy(32))
        Next.Count = Inner;
      else if ((Width == 64 || (Width == 32 && LowWordDecides)) &&
               match(Next.Count, m_AddLike(m_Value(Inner), m_APInt(C))) &&
               isSmall(C->getSExtValue()) && isSmall(Own.Step + C->getSExtValue() * Next.Scale))
        Own.Step += C->getSExtValue() * Next.Scale, Next.Count = Inner;
      else if (MayScale && match(Next.Count, m_Shl(m_Value(Inner), m_APInt(C))) && C->ult(24))
        Next = {Inner, Next.Scale * (1 << C->getZExtValue())};
      else if (MayScale && match(Next.Count, m_Mul(m_Value(Inner), m_APInt(C))) &&
               isSmall(C->getSExtValue()))
        Next = {Inner, Next.Scale * C->getSExtValue()};
      else
        break;
    }
    Own.Terms.push_back(Next);
  }
}

/// Granules only shrink and roots only become the pointer itself, so this reaches a fixed point.
bool Pointers::updateShape(Instruction &I) {
  if (isa<AllocaInst>(I))
    return false;
  const State Old = States.lookup(&I);
  State New = Old;
  if (isa<GetElementPtrInst>(I)) {
    const State Base = stateOf(I.getOperand(0));
    New.Root = Base.Root;
    New.Interior = Base.Interior;
    New.Offset = Base.Offset + New.Step;
    New.Granule = std::gcd(New.Granule, Base.Granule);
    for (const Term &Added : New.Terms)
      New.Granule = std::gcd(
          New.Granule, isSmall(Added.Scale) ? Added.Scale : int64_t(MinAlign(Added.Scale, 256)));
  } else if (isChoice(I)) {
    New.Root = Old.Root == &I ? &I : nullptr;
    New.Interior = false;
    for (Value *Operand : pointerOperands(I))
      if (const State Other = stateOf(Operand); Other.Root) {
        New.Root = !New.Root || New.Root == Other.Root ? Other.Root : &I;
        New.Granule = std::gcd(New.Granule, std::gcd(Other.Granule, Other.Offset));
        New.Interior |= Other.Interior;
      }
  } else {
    New.Root = &I;
    New.Interior = builtinOf(&I) != Builtin::ArgumentPointer;
  }
  New.Folds |= (Wide ? New.Granule != 0 : New.Granule == 1) && needsWideSteps(&I);
  if (New.Folds) {
    New.Root = &I;
    New.Granule = 0;
    New.Offset = New.Step;
    New.Interior = true;
  }
  States[&I] = New;
  return std::tie(New.Root, New.Granule, New.Offset, New.Interior) !=
         std::tie(Old.Root, Old.Granule, Old.Offset, Old.Interior);
}

void Pointers::lower(Instruction &I) {
  if (isa<AllocaInst>(I))
    return;
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return lowerOffset(*GEP);
  // A plain builder: simplification must not look through phis that still lack their operands.
  IRBuilder<> B(&I);
  State Own = States[&I];
  if (isa<PHINode>(I)) {
    const auto NewPhi = [&] { return B.CreatePHI(B.getInt32Ty(), I.getNumOperands()); };
    if (Own.Root == &I) {
      Own.Low = NewPhi();
      Own.High = NewPhi();
    } else {
      // At least one operand comes earlier in the order, and all have the same base.
      for (Value *Operand : I.operand_values())
        if (const State Other = stateOf(Operand); Other.Low)
          std::tie(Own.Low, Own.High) = std::tie(Other.Low, Other.High);
    }
    Own.Index = Own.Granule != 0 ? NewPhi() : nullptr;
  } else if (isa<SelectInst>(I)) {
    const Pointer First = reshaped(B, I.getOperand(1), Own);
    const Pointer Second = reshaped(B, I.getOperand(2), Own);
    for (const auto Part : {&Pointer::Low, &Pointer::High, &Pointer::Index})
      Own.*Part = First.*Part == Second.*Part
                      ? First.*Part
                      : B.CreateSelect(I.getOperand(0), First.*Part, Second.*Part);
  } else if (isa<FreezeInst>(I)) {
    static_cast<Pointer &>(Own) = reshaped(B, I.getOperand(0), Own);
  } else if (builtinOf(&I) == Builtin::ArgumentPointer) {
    std::tie(Own.Low, Own.High) = slotWords(P, B, constantOperand<int>(cast<CallInst>(I), 0));
  } else if (builtinOf(&I) == Builtin::SharedWindow) {
    // All shared variables then lie in one region.
    const int Any = From.of(&I).find_first();
    Own.Low = B.getInt32(0);
    Own.High = B.getInt32(Any < 0 ? 0 : Variables.of(Any)->Tag);
  } else if (isa<IntToPtrInst>(I)) {
    std::tie(Own.Low, Own.High) = wordsOf(B, B.CreateZExtOrTrunc(I.getOperand(0), B.getInt64Ty()));
  } else {
    P.Diags.error(I, "vkcc cannot tell what this pointer points to; derive it from a kernel "
                     "argument or a variable");
    Own.Low = Own.High = B.getInt32(0);
  }
  States[&I] = Own;
}

void Pointers::lowerOffset(GetElementPtrInst &GEP) {
  IRBuilder<> B(&GEP);
  State Own = States[&GEP];
  Pointer Base = of(GEP.getPointerOperand());
  if (Own.Folds) {
    Base = Base.folded(B);
    for (const auto &[Count, Scale] : Own.Terms) {
      if (Wide || isa<Constant>(Count) || std::abs(Scale) == 1) {
        Value *Bytes = B.CreateSExtOrTrunc(Count, B.getInt64Ty());
        const auto [Low, High] =
            wordsOf(B, Scale == 1 ? Bytes : B.CreateMul(Bytes, B.getInt64(Scale)));
        addWords(B, Base, Low, High);
      } else {
        addProduct(B, Base, lowWord(Count), Scale);
      }
    }
  } else if (Own.Granule != 0) {
    Own.Index = Pointer{Base.Low, Base.High, Base.Index, Base.Granule}.distance(B, Own.Granule);
    for (const auto &[Count, Scale] : Own.Terms)
      Own.Index = B.CreateAdd(Own.Index, scaled(B, lowWord(Count), Scale / Own.Granule));
  }
  Own.Low = Base.Low;
  Own.High = Base.High;
  States[&GEP] = Own;
}

/// `V` in the form of the phi or select `Like`.
Pointer Pointers::reshaped(IRBuilderBase &B, Value *V, const State &Like) const {
  const Pointer Own = of(V);
  if (Like.Folds)
    return Own.folded(B);
  return {Own.Low,      Own.High, Like.Granule != 0 ? Own.distance(B, Like.Granule) : nullptr,
          Like.Granule, 0,        Like.Interior};
}

/// The low word of an index, computed with 32-bit operations where it has only those.
Value *Pointers::lowWord(Value *V, unsigned Depth) {
  Type *Word = Type::getInt32Ty(V->getContext());
  if (V->getType() == Word)
    return V;
  if (Value *Known = LowWords.lookup(V))
    return Known;
  auto *I = dyn_cast<Instruction>(V);
  IRBuilder<> B(V->getContext());
  if (I)
    B.SetInsertPoint(*I->getInsertionPointAfterDef());
  else if (auto *Parameter = dyn_cast<Argument>(V))
    B.SetInsertPointPastAllocas(Parameter->getParent());

  const auto Narrow = [&]() -> Value * {
    if (!I || V->getType()->getIntegerBitWidth() < 32 || Depth == MaxNarrowingDepth)
      return nullptr;
    const auto Operand = [&](unsigned Index) { return lowWord(I->getOperand(Index), Depth + 1); };
    Value *Inner = nullptr;
    if (match(I, m_ZExtOrSExt(m_Value(Inner))) && Inner->getType()->getIntegerBitWidth() <= 32)
      return B.CreateIntCast(Inner, Word, isa<SExtInst>(I));
    if (match(I, m_Shr(m_Shl(m_Value(Inner), m_SpecificInt(32)), m_SpecificInt(32))) &&
        I->getType()->isIntegerTy(64))
      return lowWord(Inner, Depth + 1);
    if (isa<SelectInst>(I)) {
      Value *First = Operand(1);
      return B.CreateSelect(I->getOperand(0), First, Operand(2));
    }
    const bool SmallShift = match(
        I, m_Shl(m_Value(), m_CheckedInt([](const APInt &Amount) { return Amount.ult(32); })));
    if (!SmallShift && !I->isBitwiseLogicOp() &&
        !is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, I->getOpcode()))
      return nullptr;
    Value *Left = Operand(0);
    return B.CreateBinOp(cast<BinaryOperator>(I)->getOpcode(), Left, Operand(1));
  };
  Value *Result = Narrow();
  if (!Result)
    Result = B.CreateSExtOrTrunc(V, Word);
  return LowWords[V] = Result;
}

/// A unit in which the distances of two pointers with the same base can be compared.
std::optional<int64_t> Pointers::commonUnit(Value *Left, Value *Right) const {
  const State First = stateOf(Left);
  const State Second = stateOf(Right);
  const int64_t Unit =
      std::gcd(std::gcd(First.Granule, First.Offset), std::gcd(Second.Granule, Second.Offset));
  // Pointers made from integers may lie any distance apart.
  if (First.Root != Second.Root || From.of(Left)[Origins::Anywhere] ||
      (Unit != 0 && Unit < 4 && needsWideSteps(Left)))
    return std::nullopt;
  return std::max<int64_t>(Unit, 1);
}

void Pointers::replaceUses(Instruction &I) {
  Value *Left = I.getOperand(0);
  Builder B(&I);
  if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
    Value *Right = I.getOperand(1);
    const auto Unit = commonUnit(Left, Right);
    const auto Number = [&](Value *V) { return Unit ? of(V).distance(B, *Unit) : of(V).bits(B); };
    Value *First = Number(Left);
    return I.replaceAllUsesWith(B.CreateICmp(
        Unit ? Compare->getSignedPredicate() : Compare->getPredicate(), First, Number(Right)));
  }
  for (User *U : SmallVector<User *>(I.users())) {
    Value *Minuend = nullptr;
    Value *Subtrahend = nullptr;
    if (!match(U, m_Sub(m_PtrToInt(m_Value(Minuend)), m_PtrToInt(m_Value(Subtrahend)))))
      continue;
    if (const auto Unit = commonUnit(Minuend, Subtrahend)) {
      Builder At(cast<Instruction>(U));
      Value *First = of(Minuend).distance(At, *Unit);
      Value *Units = At.CreateSub(First, of(Subtrahend).distance(At, *Unit));
      U->replaceAllUsesWith(At.CreateMul(At.CreateSExtOrTrunc(Units, U->getType()),
                                         ConstantInt::get(U->getType(), *Unit, false, true)));
    }
  }
  I.replaceAllUsesWith(B.CreateZExtOrTrunc(of(Left).bits(B), I.getType()));
}

void Pointers::erase() {
  for (Instruction *I : Order)
    I->replaceAllUsesWith(PoisonValue::get(I->getType()));
  for (Instruction *I : Order)
    I->eraseFromParent();
}

} // namespace vkcc
