#include "Legalize/Integers.h"

#include "Analysis/Evolution.h"
#include "IR/Access.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"
#include "Legalize/Operations.h"
#include "Legalize/Words.h"

namespace vkcc {
namespace {

Type *wordPair(LLVMContext &Context) { return FixedVectorType::get(Type::getInt32Ty(Context), 2); }

/// Makes a library function take and return 64 bits as a pair of words, and fewer than 32 as one.
void passAsWords(Function &Old, const Options &Opts) {
  const auto Passed = [&](Type *Ty) {
    if (Ty->isIntegerTy(1) || isNativeFloat(Ty, Opts))
      return Ty;
    return Ty->getPrimitiveSizeInBits() > 32 ? wordPair(Ty->getContext())
                                             : Type::getInt32Ty(Ty->getContext());
  };
  const auto Convert = [](IRBuilderBase &B, Value *V, Type *Ty) {
    return V->getType() == Ty ? V : fromBits(B, toBits(B, V), Ty);
  };
  Function *New = Function::Create(
      FunctionType::get(Passed(Old.getReturnType()),
                        map_to_vector(Old.getFunctionType()->params(), Passed), false),
      GlobalValue::InternalLinkage, "", Old.getParent());
  New->takeName(&Old);
  New->setDoesNotAccessMemory();
  New->setDoesNotThrow();
  New->setWillReturn();
  New->splice(New->end(), &Old);
  Builder B(&New->getEntryBlock().front());
  for (auto [Before, After] : zip(Old.args(), New->args()))
    Before.replaceAllUsesWith(Convert(B, &After, Before.getType()));
  for (ReturnInst *Return : collect<ReturnInst>(*New)) {
    B.SetInsertPoint(Return);
    Return->setOperand(0, Convert(B, Return->getOperand(0), New->getReturnType()));
  }
  while (!Old.use_empty()) {
    auto *Call = cast<CallInst>(Old.user_back());
    B.SetInsertPoint(Call);
    SmallVector<Value *> Args;
    for (const auto [Arg, Formal] : zip(Call->args(), New->args()))
      Args.push_back(Convert(B, Arg, Formal.getType()));
    replaceAndErase(*Call, Convert(B, B.CreateCall(New, Args), Call->getType()));
  }
  Old.eraseFromParent();
}

/// Moving, masking and comparing 64 bits is as cheap on words, and then needs no device feature.
/// A wide version also computes on words, or its indices would make every module need one.
bool needsInt64(const Instruction &I) {
  const auto IsLong = [](const Value *V) { return V->getType()->isIntegerTy(64); };
  if (!IsLong(&I) && none_of(I.operand_values(), IsLong))
    return false;
  const bool Computes =
      (I.isShift() && !isa<Constant>(I.getOperand(1))) ||
      is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, I.getOpcode());
  return isAccess(builtinOf(&I)) || I.isIntDivRem() ||
         isa<FPToSIInst, FPToUIInst, SIToFPInst, UIToFPInst>(I) ||
         (Computes && !hasTrait(*I.getFunction(), Trait::Wide));
}

class Splitter {
public:
  Splitter(Function &F, const Options &Opts)
      : F(F), Opts(Opts), B(F.getContext(), InstSimplifyFolder(F.getDataLayout())),
        HasInt64(mayUseInt64(F, Opts) && any_of(instructions(F), needsInt64)) {}

  void run() {
    SmallVector<Instruction *> Old;
    for (BasicBlock *Block : ReversePostOrderTraversal(&F))
      for (Instruction &I : *Block)
        if (needsRewriting(I))
          Old.push_back(&I);
    findRanges(Old);
    for (Instruction *I : Old)
      rewrite(*I);
    completePhis();
    removeDeadCode(F);
  }

private:
  /// How a wide integer follows from its lowest word.
  enum class Range : uint8_t { Any, Unsigned, Signed };

  bool isSplit(const Type *Ty) const {
    if (Ty->isFloatingPointTy())
      return !isNativeFloat(Ty, Opts);
    return Ty->isIntegerTy() && !Ty->isIntegerTy(1) && !Ty->isIntegerTy(32) &&
           !(Ty->isIntegerTy(64) && HasInt64);
  }

  bool needsRewriting(const Instruction &I) const {
    const auto IsBit = [](const Value *V) { return V->getType()->isIntegerTy(1); };
    if (isa<CastInst, ICmpInst, BinaryOperator>(I) && !I.isBitwiseLogicOp() &&
        (IsBit(I.getOperand(0)) || (isa<CastInst>(I) && IsBit(&I))))
      return true;
    // The index of a lane is a constant of any width.
    return isSplit(I.getType()) ||
           (!isa<ExtractElementInst, InsertElementInst>(I) &&
            any_of(I.operands(), [&](const Value *V) { return isSplit(V->getType()); }));
  }

  void findRanges(ArrayRef<Instruction *> Old) {
    LoopEvolution Known(F);
    ScalarEvolution &Evolution = Known.Evolution;
    for (Instruction *I : Old) {
      if (!I->getType()->isIntegerTy() || widthOf(I) <= 32)
        continue;
      const SCEV *Counter = isa<PHINode>(I) && Known.Loops.isLoopHeader(I->getParent())
                                ? Evolution.getSCEV(I)
                                : nullptr;
      if (computeKnownBits(I, F.getDataLayout()).countMaxActiveBits() <= 32 ||
          (Counter && Evolution.getUnsignedRange(Counter).getActiveBits() <= 32))
        Ranges[I] = Range::Unsigned;
      else if (ComputeMaxSignificantBits(I, F.getDataLayout()) <= 32 ||
               (Counter && Evolution.getSignedRange(Counter).getMinSignedBits() <= 32))
        Ranges[I] = Range::Signed;
    }
  }

  static unsigned widthOf(const Value *V) { return V->getType()->getPrimitiveSizeInBits(); }
  static unsigned wordCount(const Value *V) { return divideCeil(widthOf(V), 32); }

  Words wordsOf(Value *V) {
    if (const auto Found = Split.find(V); Found != Split.end())
      return Found->second;
    if (isa<UndefValue>(V))
      return Words(wordCount(V), B.getInt32(0));
    if (isa<ConstantInt, ConstantFP>(V)) {
      const APInt Bits = (isa<ConstantFP>(V) ? cast<ConstantFP>(V)->getValue().bitcastToAPInt()
                                             : cast<ConstantInt>(V)->getValue())
                             .zext(32 * wordCount(V));
      return map_to_vector<2>(seq(wordCount(V)), [&](unsigned Index) -> Value * {
        return B.getInt(Bits.extractBits(32, 32 * Index));
      });
    }
    if (widthOf(V) <= 32)
      return {widthOf(V) == 1 ? wordOf(B, V) : B.CreateBitCast(V, B.getInt32Ty())};
    Value *Vector = B.CreateBitCast(V, FixedVectorType::get(B.getInt32Ty(), wordCount(V)));
    return map_to_vector<2>(seq(wordCount(V)), [&](unsigned Index) {
      return B.CreateExtractElement(Vector, B.getInt32(Index));
    });
  }

  /// With the excess bits, and any further words, copies of the sign or zero.
  Words extended(Value *V, bool Signed, size_t Count) {
    Words Result = wordsOf(V);
    if (const unsigned Excess = -widthOf(V) % 32; Signed && Excess != 0)
      Result.back() = B.CreateAShr(B.CreateShl(Result.back(), Excess), Excess);
    Result.resize(Count, Signed ? B.CreateAShr(Result.back(), 31) : B.getInt32(0));
    return Result;
  }

  Value *assemble(const Words &Parts, Type *Ty) {
    if (Parts.size() == 1)
      return Ty->isIntegerTy(1) ? B.CreateIsNotNull(Parts.front())
                                : B.CreateBitCast(Parts.front(), Ty);
    Value *Vector = Constant::getNullValue(FixedVectorType::get(B.getInt32Ty(), Parts.size()));
    for (const auto [Index, Part] : enumerate(Parts))
      Vector = B.CreateInsertElement(Vector, Part, B.getInt32(Index));
    return B.CreateBitCast(Vector, Ty);
  }

  bool isSignedWord(const Value *V) const {
    const auto *Known = dyn_cast<ConstantInt>(V);
    return Known ? Known->getValue().isSignedIntN(32) : Ranges.lookup(V) == Range::Signed;
  }

  Value *compare(ICmpInst &Compare) {
    Value *X = Compare.getOperand(0);
    Value *Y = Compare.getOperand(1);
    const size_t Count = isSignedWord(X) && isSignedWord(Y) ? 1 : wordCount(X);
    const Words Left = extended(X, Compare.isSigned(), Count);
    return compareWords(B, Compare.getPredicate(), Left, extended(Y, Compare.isSigned(), Count));
  }

  /// The excess bits of the result may be anything. No words if `I` is not an operation on bits.
  Words compute(Instruction &I) {
    const unsigned Count = wordCount(&I);
    Words Result;
    if (isa<PHINode>(I)) {
      // Simplification must not look through phis that still lack their operands.
      B.SetInsertPoint(I.getParent()->getFirstNonPHIIt());
      for (unsigned Index = 0; Index != Count; ++Index)
        Result.push_back(B.Insert(new FreezeInst(PoisonValue::get(B.getInt32Ty()))));
      Phis.emplace_back(cast<PHINode>(&I), Result);
      return Result;
    }
    if (isa<FreezeInst>(I))
      return map_to_vector<2>(wordsOf(I.getOperand(0)), [&](Value *V) {
        return isa<ConstantInt>(V) ? V : B.CreateFreeze(V);
      });
    if (isa<TruncInst, ZExtInst, SExtInst, BitCastInst>(I))
      return extended(I.getOperand(0), isa<SExtInst>(I), Count);
    if (!isa<SelectInst, BinaryOperator>(I) || I.isIntDivRem() ||
        (I.isBinaryOp() && I.getType()->isFloatingPointTy()))
      return {};

    const Words X =
        extended(I.getOperand(isa<SelectInst>(I)), I.getOpcode() == Instruction::AShr, Count);
    const Words Y = wordsOf(I.getOperand(I.getNumOperands() - 1));
    if (I.isShift())
      return shiftWords(B, cast<BinaryOperator>(I).getOpcode(), X, Y.front());
    if (I.getOpcode() == Instruction::Add)
      return addWords(B, X, Y);
    if (I.getOpcode() == Instruction::Sub)
      return subtractWords(B, X, Y);
    if (I.getOpcode() == Instruction::Mul)
      return HasInt64 && Count > 2 ? multiplyWordsIn64Bits(B, X, Y) : multiplyWords(B, X, Y);
    for (const auto [Left, Right] : zip(X, Y))
      Result.push_back(isa<SelectInst>(I) ? B.CreateSelect(I.getOperand(0), Left, Right)
                                          : B.CreateNAryOp(I.getOpcode(), {Left, Right}));
    return Result;
  }

  void rewrite(Instruction &I) {
    B.SetInsertPoint(&I);
    if (auto *Compare = dyn_cast<ICmpInst>(&I))
      return I.replaceAllUsesWith(compare(*Compare));
    Words Result = compute(I);
    if (Result.empty()) {
      // The emitter refuses `I`; until then, its users need something.
      if (isSplit(I.getType()))
        Split[&I] = Words(wordCount(&I), fromBits(B, toBits(B, &I), B.getInt32Ty()));
      return;
    }
    if (const Range Known = Ranges.lookup(&I); Known != Range::Any)
      std::fill(Result.begin() + 1, Result.end(),
                Known == Range::Signed ? B.CreateAShr(Result.front(), 31) : B.getInt32(0));
    if (const unsigned Used = widthOf(&I) % 32; Used != 0)
      Result.back() = B.CreateAnd(Result.back(), maskTrailingOnes<uint32_t>(Used));
    if (isSplit(I.getType()))
      Split[&I] = Result;
    else
      I.replaceAllUsesWith(assemble(Result, I.getType()));
  }

  void completePhis() {
    SmallVector<std::pair<Instruction *, PHINode *>> Replacements;
    for (const auto &[Old, Placeholders] : Phis)
      for (const auto [Index, Placeholder] : enumerate(Placeholders)) {
        PHINode *New = PHINode::Create(B.getInt32Ty(), Old->getNumOperands(), Old->getName(),
                                       Old->getIterator());
        for (const auto [Incoming, Block] : zip(Old->incoming_values(), Old->blocks()))
          New->addIncoming(wordsOf(Incoming)[Index], Block);
        Replacements.emplace_back(cast<Instruction>(Placeholder), New);
      }
    for (const auto &[Placeholder, New] : Replacements)
      replaceAndErase(*Placeholder, New);
  }

  Function &F;
  const Options &Opts;
  IRBuilder<InstSimplifyFolder> B;
  bool HasInt64;
  DenseMap<const Value *, Words> Split;
  DenseMap<const Value *, Range> Ranges;
  SmallVector<std::pair<PHINode *, Words>> Phis;
};

} // namespace

void legalizeIntegers(Program &P) {
  for (Function *F : P.definitions())
    if (!isKernel(*F))
      passAsWords(*F, P.Opts);
  for (Function *F : P.definitions()) {
    EliminateUnreachableBlocks(*F);
    Splitter(*F, P.Opts).run();
    for (Instruction &I : instructions(*F))
      I.dropPoisonGeneratingAnnotations();
    // Nothing is poison any longer, and the emitter gives an undefined constant one value.
    for (FreezeInst *Freeze : collect<FreezeInst>(*F))
      replaceAndErase(*Freeze, isa<UndefValue>(Freeze->getOperand(0))
                                   ? Constant::getNullValue(Freeze->getType())
                                   : Freeze->getOperand(0));
  }
}

} // namespace vkcc
