#include "Legalize/Atomics.h"

#include "Analysis/Origins.h"
#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "IR/Versions.h"

#include "llvm/Transforms/Utils/LowerAtomic.h"

namespace vkcc {
namespace {

constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;

AtomicRMWInst::BinOp operationOf(const CallInst &Call) {
  using enum AtomicRMWInst::BinOp;
  // In the order of detail::op, which has no atomic multiplication.
  constexpr std::array Integer = {Add, BAD_BINOP, Min, Max,  UMin,     UMax,    And,
                                  Or,  Xor,       Sub, Xchg, UIncWrap, UDecWrap};
  constexpr std::array Real = {FAdd,      BAD_BINOP, FMin, FMax, BAD_BINOP, BAD_BINOP, BAD_BINOP,
                               BAD_BINOP, BAD_BINOP, FSub, Xchg, BAD_BINOP, BAD_BINOP};
  const auto *Which = dyn_cast<ConstantInt>(Call.getArgOperand(0));
  if (!Which || Which->getZExtValue() >= Integer.size())
    return BAD_BINOP;
  return (Call.getType()->isFloatingPointTy() ? Real : Integer)[Which->getZExtValue()];
}

/// Returns the old bits.
Value *compareAndSwap(IRBuilderBase &B, Value *Address, Value *Expected, Value *Desired) {
  return B.CreateExtractValue(
      B.CreateAtomicCmpXchg(Address, Expected, Desired, {}, Relaxed, Relaxed), 0);
}

void createFence(IRBuilderBase &B, detail::scope Scope = detail::scope::device) {
  callBuiltin(B, Builtin::Fence, B.getVoidTy(),
              {B.getInt32(static_cast<unsigned>(detail::order::seq_cst)),
               B.getInt32(static_cast<unsigned>(Scope))});
}

void adoptBuiltin(Program &P, CallInst &Call) {
  IRBuilder<> B(&Call);
  const Builtin Which = builtinOf(&Call);
  if (Which == Builtin::Atomic) {
    if (operationOf(Call) == AtomicRMWInst::BAD_BINOP)
      return P.Diags.error(Call, "there is no such atomic operation; use those of vkcc::atomic");
    replaceAndErase(Call, B.CreateAtomicRMW(operationOf(Call), Call.getArgOperand(1),
                                            Call.getArgOperand(2), {}, Relaxed));
  } else if (Which == Builtin::AtomicCas) {
    Value *Expected = toBits(B, Call.getArgOperand(1));
    Value *Old =
        compareAndSwap(B, Call.getArgOperand(0), Expected, toBits(B, Call.getArgOperand(2)));
    replaceAndErase(Call, fromBits(B, Old, Call.getType()));
  } else if (Which == Builtin::Fence) {
    using PatternMatch::m_Zero;
    const auto *Scope = dyn_cast<ConstantInt>(Call.getArgOperand(1));
    // Both `relaxed` and `work_item` are zero.
    if (none_of(Call.args(), [](Value *V) { return PatternMatch::match(V, m_Zero()); }))
      createFence(B, Scope ? constantOperand<detail::scope>(Call, 1) : detail::scope::device);
    else if (Scope && constantOperand<detail::scope>(Call, 1) == detail::scope::system)
      P.info(*Call.getFunction()).system_atomics = true;
    Call.eraseFromParent();
  }
}

/// Returns the ordering that `I` had.
AtomicOrdering relax(Instruction &I) {
  const auto Take = [](auto *Access) {
    const AtomicOrdering Old = Access->getOrdering();
    Access->setOrdering(Relaxed);
    return Old;
  };
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return Take(Load);
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Take(Store);
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Take(Update);
  auto &Exchange = cast<AtomicCmpXchgInst>(I);
  const AtomicOrdering Old = Exchange.getMergedOrdering();
  Exchange.setSuccessOrdering(Relaxed);
  Exchange.setFailureOrdering(Relaxed);
  return Old;
}

void useLoop(AtomicRMWInst &Update) {
  IRBuilder<> B(&Update);
  Type *Ty = Update.getType();
  Value *Address = Update.getPointerOperand();
  LoadInst *First = B.CreateAlignedLoad(B.getIntNTy(8 * sizeOf(*Update.getModule(), Ty)), Address,
                                        Update.getAlign());
  First->setAtomic(Relaxed);
  Value *Last = buildDoWhile(B, First, [&](Value *Old) {
    Value *New =
        buildAtomicRMWValue(Update.getOperation(), B, fromBits(B, Old, Ty), Update.getValOperand());
    Value *Seen = compareAndSwap(B, Address, Old, toBits(B, New));
    return std::pair(Seen, B.CreateICmpNE(Seen, Old));
  });
  replaceAndErase(Update, fromBits(B, Last, Ty));
}

void useIntegers(Program &P, AtomicRMWInst &Update) {
  IRBuilder<> B(&Update);
  Type *Ty = Update.getType();
  Value *Address = Update.getPointerOperand();
  Value *Operand = Update.getValOperand();
  const AtomicRMWInst::BinOp Operation = Update.getOperation();
  if (Operation == AtomicRMWInst::Xchg)
    return replaceAndErase(
        Update,
        fromBits(B, B.CreateAtomicRMW(Operation, Address, toBits(B, Operand), {}, Relaxed), Ty));

  if (P.Opts.Mode.float_atomics == abi::FloatAtomics::native &&
      (Ty->isFloatTy() || (Ty->isDoubleTy() && P.Opts.nativeFloat64())) &&
      (Operation == AtomicRMWInst::FAdd || Operation == AtomicRMWInst::FSub)) {
    Update.setOperand(1, Operation == AtomicRMWInst::FSub ? B.CreateFNeg(Operand) : Operand);
    return Update.setOperation(AtomicRMWInst::FAdd);
  }
  useLoop(Update);
}

void accessBits(Program &P, Instruction &I) {
  IRBuilder<> B(&I);
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Store->setOperand(0, toBits(B, Store->getValueOperand()));
  LoadInst *Bits = B.CreateAlignedLoad(B.getIntNTy(8 * sizeOf(P.M, I.getType())),
                                       accessedPointer(I), getLoadStoreAlignment(&I));
  Bits->setAtomic(Relaxed);
  replaceAndErase(I, fromBits(B, Bits, I.getType()));
}

void lower(Program &P, Instruction &I) {
  IRBuilder<> B(&I);
  if (const auto *Fence = dyn_cast<FenceInst>(&I)) {
    if (Fence->getSyncScopeID() != SyncScope::SingleThread)
      createFence(B);
    return replaceAndErase(I, nullptr);
  }
  if (sizeOf(P.M, accessedType(I)) > 8)
    return P.Diags.error(I, "no device has atomics on more than 8 bytes; use a smaller type");
  const AtomicOrdering Ordering = relax(I);
  if (isReleaseOrStronger(Ordering))
    createFence(B);
  if (isAcquireOrStronger(Ordering)) {
    B.SetInsertPoint(I.getNextNode());
    createFence(B);
  }
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I); Update && !I.getType()->isIntegerTy())
    useIntegers(P, *Update);
  else if (accessedType(I)->isFloatingPointTy())
    accessBits(P, I);
}

} // namespace

void lowerAtomics(Program &P) {
  for (Function *Kernel : P.kernels()) {
    for (CallInst *Call : collect<CallInst>(*Kernel))
      adoptBuiltin(P, *Call);
    for (Instruction *I : collectBackwards(*Kernel))
      if (I->isAtomic())
        lower(P, *I);
  }
}

void addFloatAtomicVersions(Program &P) {
  for (Function *Kernel : P.kernels()) {
    SmallVector<AtomicRMWInst *> Sums = collectBackwards<AtomicRMWInst>(*Kernel);
    // A loop on a double needs 64-bit integers.
    erase_if(Sums, [&](const AtomicRMWInst *Update) {
      return !Update->isFloatingPointOperation() ||
             (Update->getType()->isDoubleTy() && !P.Opts.nativeInt64());
    });
    if (Sums.empty())
      continue;
    addVersion(P, *Kernel, Trait::NativeFloatAtomics);
    // Beside the cost of the loops, that version would gain little.
    if (hasTrait(*Kernel, Trait::Apart))
      eraseVersion(P, *Kernel);
    else
      for (AtomicRMWInst *Sum : Sums)
        useLoop(*Sum);
  }
}

} // namespace vkcc
